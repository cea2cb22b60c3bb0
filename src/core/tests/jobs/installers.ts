import { uniqueBy } from '../../model/collections';
import { joinWords } from '../../model/text';
import { bareLines } from '../failure/lines';
import type { NamedObject } from '../run-test';
import type { LogLine } from './log-lines';

/** Why an installer gave up. */
export interface InstallFailure {
  /** The line to open. */
  at: LogLine;
  text: string;
  /** The other lines that tell of it. */
  detail: string[];
  objects: NamedObject[];
}

const INSTALLER_GAVE_UP =
  /^(?:Bootstrap failed to complete|failed to initialize the cluster|failed to fetch [A-Z]|Error checking cluster operator Progressing status|(?:[Ff]ailed )?waiting for Kubernetes API: |failed to load asset|failed to create install config)/;
const TERMINAL_LEVEL = /^(?:DEBUG|INFO|WARNING|ERROR|FATAL) +/;
const INSTALLER_FINISHED =
  /^(?:Install complete!|Bootstrap status: complete|It is now safe to remove)/;
const STILL_WAITING = /^Still waiting for the [^:]{1,60}: \S/;
const INSTALLER_BANNER = /^OpenShift Installer \S+$/;
const OPERATOR_CONDITION =
  /^Cluster operator (\S+) (?:Degraded is True|Available is False) with \S*: ?/;
const OPERATORS_AWAITED =
  /Cluster operators? ([a-z][a-z, -]{0,900}?) (?:is|are) (?:not available|degraded|still updating)|Some cluster operators are still updating: ([a-z][a-z, -]{0,900})/;
/** Each of these needs those before it, so the first that is broken takes the later ones with it. */
const OPERATOR_ORDER = [
  ...['network', 'etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'],
  ...['cloud-controller-manager', 'cloud-credential', 'machine-api', 'machine-config', 'dns'],
  ...['openshift-apiserver', 'storage', 'ingress', '*', 'authentication', 'monitoring', 'console'],
];
const ASSET_CHAIN =
  /^(?:failed to (?:fetch (?:dependency of )?|generate asset |load asset )(?:"[^"]{1,80}"|[A-Z][\w -]{1,60}): )+/;

const KUBEADM_GAVE_UP = /\berror execution phase ([\w/-]+)(?:: |$)/;
const KUBEADM_FRAME = /^\s+\S+:\d+$|^[\w./-]+\.[\w.*()]+$/;
const KUBEADM_ADVICE = /\[preflight\] If you know what you are doing.*/;
const KUBEADM_FINISHED = /has initialized successfully!|This node has joined the cluster/;
/** kubeadm's advice and stack follow its error, and then the job's clean-up. */
const KUBEADM_REACH = 400;

export function findInstallFailure(lines: LogLine[]): InstallFailure | null {
  const bare = lines.map((line) => ({ ...line, text: line.text.replace(TERMINAL_LEVEL, '') }));
  return openshiftFailure(bare) ?? kubeadmFailure(lines);
}

/** The installer adds to one log each time that it is run, so only what came last counts. */
function openshiftFailure(all: LogLine[]): InstallFailure | null {
  const since = all.findLastIndex(({ text }) => INSTALLER_FINISHED.test(text));
  const lines = all.slice(since + 1);
  const gaveUp = ({ text }: LogLine): boolean => INSTALLER_GAVE_UP.test(text);
  const last = lines.findLast(gaveUp)?.text;
  // Its last words may repeat the verdict without the reason.
  const told = lines.findLastIndex(
    ({ text }) => last !== undefined && text.startsWith(`${last}: `),
  );
  const end = told >= 0 ? told : lines.findLastIndex(gaveUp);
  const verdict = lines[end];
  if (!verdict) return null;
  const start = lines.findLastIndex(({ text }, at) => at < end && INSTALLER_BANNER.test(text));
  const attempt = lines.slice(start + 1);

  if (ASSET_CHAIN.test(verdict.text)) {
    const later = lines.slice(end);
    const rerun = later.findIndex(({ text }) => INSTALLER_BANNER.test(text));
    if (rerun >= 0 && later.slice(rerun).some(({ text }) => text.startsWith('Fetching ')))
      return null;
    const text = verdict.text.replace(ASSET_CHAIN, '');
    // Terraform prints the provider's error, and then fails in general words.
    const provider = verdict.text.startsWith('failed to fetch Cluster:')
      ? attempt.find((line) => /^(?:│ )?Error: /.test(line.text))
      : undefined;
    return {
      at: provider ?? verdict,
      text: provider?.text ?? text,
      detail: [verdict.text],
      objects: [],
    };
  }

  const phase = verdict.text.split(':')[0]!;
  const broken = brokenOperators(attempt, verdict.text);
  const objects = broken.map(({ name }) => ({ kind: 'ClusterOperator', namespace: null, name }));
  const detail = [verdict.text, ...broken.map(({ line }) => line.text)];
  const [first, ...others] = broken;
  if (!first) {
    const listed = verdict.text.endsWith(':') ? lines[end + 1]?.text : undefined;
    const awaited = /timed out|deadline exceeded/.test(verdict.text)
      ? attempt.findLast(({ text }) => STILL_WAITING.test(text))
      : undefined;
    const why = listed ?? (awaited && `(${awaited.text})`);
    return { at: verdict, text: why ? `${verdict.text} ${why}` : verdict.text, detail, objects };
  }
  const also = others.length > 0 ? ` (also ${joinWords(others.map(({ name }) => name))})` : '';
  return { at: first.line, text: `${phase}: ${first.line.text}${also}`, detail, objects };
}

/** Those that the installer waited for, or else all, the likeliest root first. */
function brokenOperators(lines: LogLine[], verdict: string): { name: string; line: LogLine }[] {
  const [, some, updating] = OPERATORS_AWAITED.exec(verdict) ?? [];
  const awaited = (some ?? updating)?.split(/[, ]+/);
  const broken = uniqueBy(
    lines.flatMap((line) => {
      const name = OPERATOR_CONDITION.exec(line.text)?.[1];
      return name && (!awaited || awaited.includes(name)) ? [{ name, line }] : [];
    }),
    ({ name }) => name,
  );
  const rank = (name: string): number =>
    OPERATOR_ORDER.indexOf(OPERATOR_ORDER.includes(name) ? name : '*');
  return broken.sort((a, b) => rank(a.name) - rank(b.name));
}

function kubeadmFailure(all: LogLine[]): InstallFailure | null {
  const lines = all.slice(-KUBEADM_REACH);
  const end = lines.findLastIndex(({ text }) => KUBEADM_GAVE_UP.test(text));
  const verdict = lines[end];
  if (!verdict || lines.slice(end).some(({ text }) => KUBEADM_FINISHED.test(text))) return null;
  // With `--v=5`, as kind runs it, the error and its stack come before the phase.
  const stack = lines.findLastIndex(({ text }, at) => at < end && !KUBEADM_FRAME.test(text));
  const cause = verdict.text.includes(': ') || stack === end - 1 ? '' : `: ${lines[stack]?.text}`;
  const said = verdict.text.slice(verdict.text.search(KUBEADM_GAVE_UP)) + cause;
  const phase = KUBEADM_GAVE_UP.exec(said)![1]!;
  // Failed checks are listed below the verdict, or above it in newer releases.
  const near = lines.slice(Math.max(0, stack - 60), end + 20);
  const checks =
    phase === 'preflight'
      ? near.filter(
          ({ text }, at) =>
            /^\s*\[ERROR [^\]]+\]: /.test(text) ||
            near[at - 1]?.text.endsWith('Some fatal errors occurred:'),
        )
      : near
          .filter(({ text }) =>
            /^\[(?:kubelet|api|control-plane)-check\] .*(?:not healthy|failed with error)/.test(
              text,
            ),
          )
          .slice(-1);
  const detail = [said, ...bareLines(checks).map(({ text }) => text.replace(KUBEADM_ADVICE, ''))];
  const [check] = checks;
  if (!check) return { at: verdict, text: said, detail, objects: [] };
  return phase === 'preflight'
    ? {
        at: check,
        text: `error execution phase preflight: ${[...new Set(detail.slice(1))].join(' ')}`,
        detail,
        objects: [],
      }
    : { at: verdict, text: detail.join(' '), detail, objects: [] };
}
