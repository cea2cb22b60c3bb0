import { messageTemplate } from '../../model/template';
import type { Classification } from '../../model/tests';
import type { RunTest } from '../run-test';

interface Sign {
  /** The failure matches all of these. */
  patterns: RegExp[];
  /** In a test, the same words may be about the product. */
  stepsOnly?: boolean;
  retry: boolean;
  advice: string;
}

const PUBLIC_HOST =
  /\b(?:docker\.(?:io|com)|quay\.io|[gh]h?cr\.io|pkg\.dev|registry\.k8s\.io|dl\.k8s\.io|mcr\.microsoft\.com|azurecr\.io|ecr\.aws|registry\.(?:\w+\.)?(?:redhat|ci\.openshift)\.\w+|(?<!\w\/)github(?:usercontent)?\.com(?:['":/\s]|$)(?![\w.-]+\/[\w./@-]+\.go\b)|(?:proxy|sum)\.golang\.org|googleapis\.com|management\.azure\.com|pypi\.org|pythonhosted\.org|npmjs\.org|ubuntu\.com|debian\.org)/;

const NO_PUBLIC_HOST = 'The job could not look up a public host. Retry.';

/** Failures of what a job runs on. The first that fits counts. */
const INFRASTRUCTURE: Sign[] = [
  {
    patterns: [
      /failed to acquire (?:lease|resource)|(?:boskos|get a project).{0,80}(?:fail|not found)|failed to (?:get|acquire).{0,40}boskos/i,
    ],
    retry: true,
    advice: 'No cloud account was free for the job. Retry later.',
  },
  {
    patterns: [
      /Quota '\w+' exceeded|\bQUOTA_EXCEEDED\b|exceeding approved .{1,60} quota|\b(?:Vcpu|Vpc|Address|Instance|NatGateway|Volume)LimitExceeded\b|\bTooManyBuckets\b|\bMissingQuota\b|Code[=:] ?"?QuotaExceeded|Quota exceeded for /i,
    ],
    retry: true,
    advice:
      'The cloud account is out of quota. Retry once other jobs end; if it recurs, delete leaked resources or raise the quota.',
  },
  {
    patterns: [
      /InsufficientInstanceCapacity|ZONE_RESOURCE_POOL_EXHAUSTED|does not have enough resources available|\b(?:Zonal|Overconstrained)?AllocationFailed\b|\bSkuNotAvailable\b|\bRequestLimitExceeded\b/,
    ],
    retry: true,
    advice: 'The cloud had no capacity. Retry, or use another zone or machine size.',
  },
  {
    patterns: [
      /\b(?:AuthorizationFailed|UnauthorizedOperation|InvalidClientTokenId|ExpiredToken|AADSTS\d+)\b|does not have authorization to perform action/,
    ],
    retry: false,
    advice:
      'The cloud refused the job’s credentials. A retry will not help: renew them, or grant the permission.',
  },
  {
    patterns: [/\btoomanyrequests\b|pull rate limit|API rate limit exceeded for/i],
    retry: true,
    advice:
      'A public service limited the job’s requests. Retry later; signing in or a mirror prevents it.',
  },
  {
    patterns: [
      /no such host|Unknown ?host|Could not resolve host|Temporary failure (?:in name resolution|resolving)|server misbehaving/i,
      PUBLIC_HOST,
    ],
    retry: true,
    advice: NO_PUBLIC_HOST,
  },
  {
    patterns: [
      /Could not resolve host: (?!api[.-]|\S*\.apps\.)\S+\.(?:com|org|net|io|dev|sh)\b(?!\.\w)/,
    ],
    stepsOnly: true,
    retry: true,
    advice: NO_PUBLIC_HOST,
  },
  {
    patterns: [
      /\b(?:50[0234] (?:Internal|Bad Gateway|Service|Gateway)|returned error: 5\d\d|429 Too Many)|curl: \((?:7|28)\)|TLS handshake timeout|Client\.Timeout exceeded|i\/o timeout|connection (?:reset by peer|timed out)|unexpected EOF|Bytes read \d+ but wanted|stream error/i,
      PUBLIC_HOST,
    ],
    retry: true,
    advice: 'A registry or download server did not answer. Retry.',
  },
  {
    patterns: [
      /Job pod was (?:evicted|OOM)|Pod (?:pending|scheduling) timeout|Pod got deleted unexpectedly|pod pending for more than|Container test is not ready with reason|could not run steps: .*(?:evicted|was deleted|low on resource)|runner has received a shutdown signal|lost communication with the server|stopped hearing from agent/i,
    ],
    stepsOnly: true,
    retry: true,
    advice: 'The job’s own pod or runner was lost or never started. Retry.',
  },
  {
    patterns: [
      /Entrypoint received interrupt|Process did not exit before|The operation was canceled\.|^Aborted\b|execution cancelled/,
    ],
    stepsOnly: true,
    retry: true,
    advice:
      'The job was stopped from outside, as by a newer commit or a time limit. Retry if no newer run has replaced it.',
  },
  {
    patterns: [
      /Process did not finish before|Pod running timeout|exceeded the maximum execution time|ran longer than the maximum time|Build timed out|execution took longer than/,
    ],
    stepsOnly: true,
    retry: true,
    advice:
      'The job ran out of time. Retry once; if it recurs, look at what its log was doing last.',
  },
  {
    patterns: [/no space left on device/i],
    stepsOnly: true,
    retry: false,
    advice: 'The job’s machine ran out of disk. Free space early in the job, or use a larger one.',
  },
];

const SETUP_FAILURE =
  /error execution phase |Bootstrap failed to complete|failed to initialize the cluster|failed to (?:fetch|generate asset) ["A-Z]|[Ff]ailed to create cluster|[Cc]luster install failed|Exiting due to (?:GUEST|K8S|DRV|RUNTIME)_/;
const SETUP_STEP =
  /^(?:Up|IsUp)\n|\b(?:ipi|upi)-(?:install|conf)\b|devscripts-setup|openshift-install|\b(?:create|provision|start|set ?up|bring up|install)[ -](?:\w+[ -]){0,2}cluster\b|\bcluster[ -](?:up|create|set-?up)\b|\bkind(?:-action| create)|\bminikube start|\bkubeadm (?:init|join)/i;
const MAKE_TARGET = /^g?make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?([\w-]+)\] Error \d+$/m;

/** Whether one line says that a cloud, a registry or the like refused the job. */
export function isRefusal(line: string): boolean {
  return INFRASTRUCTURE.some(
    ({ patterns, stepsOnly }) => !stepsOnly && patterns.every((pattern) => pattern.test(line)),
  );
}

/** Whose problem a failure is, by its own words. */
export function classify({ kind, name, reason, parsed, failure }: RunTest): Classification {
  const said = `${reason?.text ?? failure?.slice(0, 4000) ?? ''}\n${parsed?.statement.slice(0, 4000) ?? ''}`;
  const sign = INFRASTRUCTURE.find(
    ({ patterns, stepsOnly }) =>
      (kind === 'step' || !stepsOnly) && patterns.every((pattern) => pattern.test(said)),
  );
  if (sign) return { class: 'infrastructure', retry: sign.retry, advice: sign.advice };
  const target = MAKE_TARGET.exec(failure ?? '')?.[1] ?? '';
  if (SETUP_FAILURE.test(said) || (kind === 'step' && SETUP_STEP.test(`${name}\n${target}`))) {
    const advice = 'Fix the cluster’s set-up: it did not come up, so no test is to blame.';
    return { class: 'cluster-setup', retry: false, advice };
  }
  return { class: 'product', retry: false, advice: null };
}

/** The reason, less what differs between two failures of one kind. Without one, the test stands alone. */
export function normaliseReason({ name, reason }: RunTest): string {
  if (!reason) return messageTemplate(name);
  const canBeMistaken = name.length < 8;
  return messageTemplate(canBeMistaken ? reason.text : reason.text.replaceAll(name, '<test>'));
}
