import type { VNode } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import type { FindingPage } from '../../../src/extension/workbench/protocol';
import { useRequest } from '../../shared/use-request';
import { savedState, saveState, useSavedState } from '../../shared/vscode';
import { useFocusWhenDrawn } from '../hooks';
import { host } from '../host';
import { Notice } from '../notice';
import { Linked, WithObjectLinks } from '../object/links';
import { namedInFinding } from '../object/named-in';
import { Block } from './block';
import { Chain, OtherEffects } from './chain';
import { ChartBlock } from './chart';
import { Header } from './header';
import { EvidenceList, QueryList, SourceList } from './lists';
import { SectionTable } from './section';
import { pairUp } from './section-layout';
import { TestList } from './tests';
import './view.css';

export function FindingView({ revision }: { revision: number }): VNode {
  const [id, setId] = useSavedState('findingId', '');
  const { value: page, error } = useRequest(
    id ? (signal) => host.request('finding', { id }, signal) : null,
    [id, revision],
  );
  const focus = useFocusWhenDrawn();

  useLayoutEffect(
    () =>
      host.on('showFinding', (target) => {
        if (target.id !== savedState('findingId', '')) {
          saveState('scroll', 0);
          saveState('chartView', null);
        }
        setId(target.id);
        if (target.focus) focus(`[data-finding="${CSS.escape(target.id)}"] h1`);
      }),
    [],
  );
  useLayoutEffect(() => {
    // Charts take their height once they know their width, a frame later.
    const top = savedState('scroll', 0);
    if (page) requestAnimationFrame(() => window.scrollTo(0, top));
  }, [page?.finding.id]);
  useEffect(
    () => window.addEventListener('scrollend', () => saveState('scroll', window.scrollY)),
    [],
  );

  if (page) {
    return (
      <WithObjectLinks key={page.finding.id} request={namedInFinding(page)}>
        <Page page={page} />
      </WithObjectLinks>
    );
  }
  if (page === null) return <Notice>The run no longer has this finding.</Notice>;
  return <Notice busy={!error}>{error?.message ?? 'Reading the run…'}</Notice>;
}

function Page({ page }: { page: FindingPage }): VNode {
  const { finding, otherTests, otherEffects } = page;
  const { nextSteps, unknowns, alternative, chart, confidence } = finding;
  // A rule's first tables go with its chart. The rest are detail, and follow the evidence.
  const [firstTables, ...otherTables] = pairUp(finding.sections).map((sections) => (
    <div class="side-by-side">
      {sections.map((section) => (
        <SectionTable section={section} />
      ))}
    </div>
  ));
  return (
    <main class="finding" data-finding={finding.id}>
      <Header page={page} />
      <Chain page={page} />
      <div class="side-by-side">
        {nextSteps.length > 0 && (
          <Block title="What to do next" icon="lightbulb">
            <ol class="steps">
              {nextSteps.map((step) => (
                <li>
                  <Linked text={step} />
                </li>
              ))}
            </ol>
          </Block>
        )}
        {finding.sources.length > 0 && <SourceList finding={finding} />}
      </div>
      {chart && <ChartBlock chart={chart} />}
      {otherEffects.length > 0 && <OtherEffects effects={otherEffects} />}
      {otherTests.length > 0 && <TestList tests={otherTests} />}
      {firstTables}
      {finding.evidence.length > 0 && <EvidenceList evidence={finding.evidence} />}
      {otherTables}
      <div class="side-by-side">
        <Block title="How sure this is" icon="law">
          <p>
            <b class="capital">{confidence.level} confidence.</b>{' '}
            <Linked text={confidence.reason} />
          </p>
          {alternative && (
            <p>
              <b>The alternative.</b> <Linked text={alternative} />
            </p>
          )}
        </Block>
        {unknowns.length > 0 && (
          <Block title="What is unknown" icon="question">
            <ul class="unknowns">
              {unknowns.map((unknown) => (
                <li>
                  <Linked text={unknown} />
                </li>
              ))}
            </ul>
          </Block>
        )}
      </div>
      {finding.queries.length > 0 && <QueryList queries={finding.queries} />}
    </main>
  );
}
