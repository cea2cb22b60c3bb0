import { describeClass, describeFollowers, nextStep, reasonText, type Answer } from '../../core';
import { groupBy } from '../../core/model/collections';
import type { Triage } from '../../core/model/run';
import { shortPosition } from '../../core/model/short-place';
import { plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { findingNode, findingTree, sourceNode } from './findings';
import { icon, listOf, type PanelNode } from './node';
import { reasonPosition, statusIcon, testNode } from './tests';
import { distinctTitles } from './wording';

/** What a narrow panel shows of a row. */
const VISIBLE_LENGTH = 20;
/** With more, the first ones' details would push the others out of sight. */
const UNFOLDED = 4;
const LISTED_TESTS = 3;

/** A row for each failure. It begins with the reason, or with the test where reasons begin alike. */
export function answerNodes(run: OpenRun, triage: Triage, answers: Answer[]): PanelNode[] {
  const titles = distinctTitles(answers.flatMap(({ tests }) => tests));
  const opening = ({ tests }: Answer): string => reasonText(tests[0]).slice(0, VISIBLE_LENGTH);
  const byOpening = groupBy(answers, opening);
  return answers.map((answer, index) => {
    const [test, ...alike] = answer.tests;
    const name = titles.get(test)! + (alike.length > 0 ? ` and ${alike.length} more` : '');
    const reason = reasonText(test);
    const position = reasonPosition(test);
    const isNameFirst = !test.reason || byOpening.get(opening(answer))!.length > 1;
    const reasonRow: PanelNode = {
      ...{ key: 'reason', run, position, label: reason, icon: icon('quote'), status: 'reason' },
      details: [reason, `${position.file}:${position.line}`],
    };
    const testRows = answer.tests.map((each): PanelNode => ({
      ...testNode(run, each, titles.get(each)!),
      ...(each.source && { position: undefined }),
      description: shortPosition(each.source ?? reasonPosition(each)),
      icon: icon(each.kind === 'step' ? 'terminal' : 'beaker'),
    }));
    const children = (): PanelNode[] => [
      ...(isNameFirst ? [reasonRow] : []),
      ...(testRows.length > LISTED_TESTS
        ? [
            {
              key: 'tests',
              run,
              label: plural(testRows.length, test.kind),
              icon: icon('beaker'),
              children: listOf(testRows, (row) => row),
            },
          ]
        : isNameFirst && alike.length === 0
          ? []
          : testRows),
      ...causeNodes(run, triage, answer),
    ];
    return {
      key: `answer ${test.id}`,
      run,
      position,
      source: test.source ?? undefined,
      label: isNameFirst ? name : reason,
      description: isNameFirst ? reason : name,
      icon: statusIcon(test),
      status: test.status,
      details: [reason, test.name, answer.chain[0] && `Cause: ${answer.chain[0].title}`],
      children: (limit) => listOf(children(), (node) => node)(limit),
      expanded: test.status === 'failed' && (index === 0 || answers.length <= UNFOLDED),
    };
  });
}

function causeNodes(run: OpenRun, triage: Triage, answer: Answer): PanelNode[] {
  const { cause, chain, meanwhile, unexplained, followers } = answer;
  const culprit = triage.tests.find(({ name }) => name === cause?.culpritTest);
  const problem = describeClass(answer.tests[0]);
  const next = nextStep(answer);
  const frame = unexplained?.sources.find(({ kind }) => kind === 'frame');
  const rows: (PanelNode | false | null | undefined | '')[] = [
    ...chain.map((finding, depth) => {
      const node = findingTree(run, finding);
      const label = `${depth === 0 ? 'Cause' : 'Because'}: ${finding.title}`;
      const grounds = depth === 0 && `${cause?.grounds} (${cause?.confidence} confidence)`;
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
    cause && {
      ...{ key: 'grounds', run, label: `Grounds: ${cause.grounds}`, icon: icon('law') },
      details: [cause.grounds, `${cause.confidence} confidence`],
      finding: chain[0],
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
      label: `Meanwhile: ${finding.title}`,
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
      children: listOf(followers, (test) => testNode(run, test)),
    },
  ];
  return rows.flatMap((row) => row || []);
}
