import { describeClass, describeFollowers, nextStep, reasonText, type Answer } from '../../core';
import { groupBy } from '../../core/model/collections';
import type { Triage } from '../../core/model/run';
import type { TestResult } from '../../core/model/tests';
import { formatCount, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { findingNode, findingTree, sourceNode } from './findings';
import { visibleStart, withoutSharedMiddles } from './labels';
import { icon, listNodes, type PanelNode } from './node';
import { reasonPosition, statusIcon, testNode } from './tests';
import { briefTitle, distinctTitles } from './wording';

/** With more, the first ones' details would push the others out of sight. */
const UNFOLDED = 4;
const LISTED_TESTS = 3;

/** A row for each failure. Its reason is always in sight: below its test's name, or in place of it. */
export function answerNodes(run: OpenRun, triage: Triage, answers: Answer[]): PanelNode[] {
  const titles = distinctTitles(answers.flatMap(({ tests }) => tests));
  const reasons = answers.map(({ tests }) => reasonText(tests[0]));
  const headlines = withoutSharedMiddles(reasons);
  const byStart = groupBy(reasons, (reason) => visibleStart(headlines.get(reason)!));
  return answers.map((answer, index) => {
    const { tests, chain } = answer;
    const [test] = tests;
    const reason = reasons[index]!;
    const headline = headlines.get(reason)!;
    const position = reasonPosition(test);
    const isUnfolded = test.status === 'failed' && answers.length <= UNFOLDED;
    const isNameFirst =
      tests.length === 1 &&
      (isUnfolded || !test.reason || byStart.get(visibleStart(headline))!.length > 1);
    const reasonRow: PanelNode = {
      ...{ key: 'reason', run, position, label: reason, icon: icon('quote'), status: 'reason' },
      details: [reason, `${position.file}:${position.line}`],
    };
    const rows = (): PanelNode[] => [
      ...(isNameFirst ? [reasonRow] : testNodes(run, tests, titles)),
      ...causeNodes(run, triage, answer),
    ];
    const count = tests.length > 1 ? `${formatCount(tests.length)}× ` : '';
    return {
      key: `answer ${test.id}`,
      run,
      position,
      source: test.source ?? undefined,
      label: isNameFirst ? titles.get(test)! : count + headline,
      description: isNameFirst ? reason : titles.get(test),
      icon: statusIcon(test),
      status: test.status,
      details: [test.name, reason, chain[0] && `Cause: ${chain[0].title}`, answer.cause?.grounds],
      children: (limit) => listNodes(rows(), (row) => row)(limit),
      expanded: isUnfolded || (test.status === 'failed' && index === 0),
    };
  });
}

function testNodes(
  run: OpenRun,
  tests: Answer['tests'],
  titles: Map<TestResult, string>,
): PanelNode[] {
  const toNode = (test: TestResult): PanelNode => ({
    ...testNode(run, test, titles.get(test)),
    ...{ description: undefined, icon: icon('beaker') },
  });
  if (tests.length <= LISTED_TESTS) return tests.map(toNode);
  const label = plural(tests.length, tests[0].kind);
  return [{ key: 'tests', run, label, icon: icon('beaker'), children: listNodes(tests, toNode) }];
}

function causeNodes(run: OpenRun, triage: Triage, answer: Answer): PanelNode[] {
  const { cause, chain, meanwhile, unexplained, followers } = answer;
  const culprit = triage.tests.find(({ name }) => name === cause?.culpritTest);
  const problem = describeClass(answer.tests[0]);
  const next = nextStep(answer);
  const frame = unexplained?.sources.find(({ kind }) => kind === 'frame');
  const rows: (PanelNode | false | null | undefined | '')[] = [
    ...chain.map((finding, depth) => {
      const grounds = depth === 0 && `${cause?.grounds} (${cause?.confidence} confidence)`;
      const groundsRow = {
        key: 'grounds',
        run,
        finding,
        label: `Grounds: ${grounds}`,
        icon: icon('law'),
      };
      const node = findingTree(run, finding, grounds ? [groundsRow] : []);
      const label = `${depth === 0 ? 'Cause' : 'Because'}: ${briefTitle(finding)}`;
      const details = [finding.title, grounds, finding.summary];
      return { ...node, label, details, description: undefined, icon: icon('arrow-small-right') };
    }),
    culprit && {
      key: 'culprit',
      run,
      ...(culprit.source ? { source: culprit.source } : { position: reasonPosition(culprit) }),
      label: `Culprit: ${distinctTitles([culprit, ...answer.tests]).get(culprit)}`,
      icon: icon('target', 'problemsWarningIcon.foreground'),
      details: [culprit.name, cause?.grounds],
    },
    frame && sourceNode(run, frame, 0),
    unexplained && {
      ...findingNode(run, unexplained),
      label: problem ? `Problem: ${problem}` : 'No cause found in the run',
      description: answer.tests[0].classification?.retry ? 'retry the job' : undefined,
      icon: icon(problem ? 'server' : 'question'),
    },
    ...meanwhile.map((finding) => ({
      ...findingNode(run, finding),
      label: `Meanwhile: ${briefTitle(finding)}`,
      icon: icon('history'),
    })),
    next && {
      ...{ key: 'next', run, label: `Next: ${next}`, icon: icon('lightbulb') },
      finding: chain.at(-1) ?? unexplained ?? undefined,
    },
    followers.length > 0 && {
      ...{
        key: 'followers',
        run,
        label: `So ${describeFollowers(answer)}`,
        icon: icon('debug-step-over'),
      },
      children: listNodes(followers, (test) => testNode(run, test)),
    },
  ];
  return rows.flatMap((row) => row || []);
}
