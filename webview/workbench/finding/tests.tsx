import type { VNode } from 'preact';
import type { Tone } from '../../../src/core/model/charts';
import { shortPosition } from '../../../src/core/model/short-place';
import type { TestStatus } from '../../../src/core/model/tests';
import type { FindingTest } from '../../../src/extension/workbench/protocol';
import { ToneIcon } from '../../shared/icon';
import { useArrowKeys } from '../hooks';
import { act, openLine } from '../host';
import { Linked } from '../object/links';
import { Block, useFirstFew } from './block';
import './tests.css';

const TONES: Record<TestStatus, Tone> = {
  passed: 'good',
  failed: 'bad',
  flaky: 'warning',
  skipped: 'unknown',
};

export function TestList({ tests }: { tests: FindingTest[] }): VNode {
  const [shown, showAll] = useFirstFew(tests, 3);
  return (
    <Block title="Other tests" icon="beaker">
      <ul class="entries card" {...useArrowKeys<HTMLUListElement>()}>
        {shown.map((test) => (
          <li key={test.id}>
            <TestEntry test={test} />
          </li>
        ))}
      </ul>
      {showAll}
    </Block>
  );
}

export function TestEntry({ test }: { test: FindingTest }): VNode {
  const { reason, cause } = test;
  return (
    <div class="test-entry">
      <ToneIcon tone={TONES[test.status]} label={test.status} />
      <div>
        <button class="link" data-item onClick={() => act('openTest', { testId: test.id })}>
          {test.name}
        </button>{' '}
        <span class="muted">{describeRole(test)}</span>
        <dl>
          {reason && (
            <>
              <dt>Reason</dt>
              <dd>
                <span class="mono">
                  <Linked text={reason.text} />
                </span>{' '}
                <button
                  class="link place"
                  data-item
                  title={`${reason.file}:${reason.line}`}
                  onClick={() => openLine(reason)}
                >
                  {shortPosition(reason)}
                </button>
              </dd>
            </>
          )}
          {cause && (
            <>
              <dt>Grounds</dt>
              <dd>
                <Linked text={cause.grounds} />{' '}
                <span class="muted capital">{cause.confidence} confidence</span>
              </dd>
            </>
          )}
        </dl>
      </div>
    </div>
  );
}

function describeRole({ status, role }: FindingTest): string {
  const roles: Record<FindingTest['role'], string> = {
    explained: status,
    meanwhile: `${status} meanwhile; nothing but the time links it`,
    involved: `${status}, and took part`,
  };
  return roles[role];
}
