export interface PullFailure {
  cause: string;
  pattern: RegExp;
  short: string;
  long: string;
  next: string;
  /** Every image of the registry fails alike. */
  ofRegistry?: boolean;
}

/** In containerd's, CRI-O's and Docker's words. The first that matches wins. */
export const pullFailures: PullFailure[] = [
  {
    cause: 'rate-limit',
    pattern:
      /\b429 |status(?: code)?:? 429|toomanyrequests|too many requests|rate limit|pull QPS exceeded/i,
    short: 'rate limit',
    long: 'pulls are over the rate limit',
    next: 'Retry later. To stop it recurring, pull with credentials or through a mirror.',
    ofRegistry: true,
  },
  {
    cause: 'wrong-architecture',
    pattern:
      /no match for platform|no matching manifest for|no image found in (?:manifest list|image index)/,
    short: 'wrong architecture',
    long: "it was not built for the node's architecture",
    next: "Build the image for the node's platform, or keep the pod on nodes that it was built for.",
  },
  {
    cause: 'invalid-name',
    pattern: /InvalidImageName|invalid reference format|couldn't parse image/,
    short: 'invalid name',
    long: 'that is not a valid image name',
    next: 'Look for an empty or unexpanded variable in the image name.',
  },
  {
    cause: 'not-loaded',
    pattern: /ErrImageNeverPull|pull policy of Never/,
    short: 'not on the node',
    long: 'it is not on the node, and the pull policy is Never',
    next: 'Load the image into the nodes before the test, under exactly this name.',
  },
  {
    cause: 'disk-full',
    pattern: /no space left on device/,
    short: 'disk full',
    long: 'the node has no space left to unpack it',
    next: 'Free disk space on the machine before the job, or use a smaller image.',
  },
  {
    cause: 'unauthorized',
    pattern:
      /\b40[13] |unauthori[sz]ed|forbidden|access denied|denied:|authentication required|authorization failed|no basic auth|insufficient_scope/i,
    short: 'not authorised',
    long: 'the registry refuses access (unauthorized), as some also do for a repository that is not there',
    next: "Check the repository's name, then the pod's imagePullSecrets.",
  },
  {
    cause: 'unreachable',
    pattern:
      /dial tcp|no such host|i\/o timeout|connection (?:refused|reset)|TLS handshake|x509:|HTTP response to HTTPS|deadline exceeded|\b50[0234] |network is unreachable|server misbehaving|\bEOF\b/,
    short: 'registry unreachable',
    long: 'the registry cannot be reached',
    next: "Check the registry's host name, and that the nodes can reach and trust it. If it is usually up, retry.",
    ofRegistry: true,
  },
  {
    cause: 'not-found',
    pattern: /not found|NotFound|manifest unknown|name unknown|\b404 /,
    short: 'no such tag',
    long: 'the image or its tag does not exist',
    next: 'Correct the tag, or make sure that the image is pushed before the tests start.',
  },
];

export const UNKNOWN_FAILURE: PullFailure = {
  cause: 'unknown',
  pattern: /$^/,
  short: '',
  long: '',
  next: "The pod's Events hold the registry's answer: collect `kubectl get events -A`.",
};
