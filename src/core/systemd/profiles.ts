/** What a distribution's build of systemd brings to every unit. */
export interface Profile {
  name: string;
  label: string;
  version: number;
  /** The compiled-in start and stop timeout. */
  timeoutSec: number;
  /** Files that it ships, by installed path. */
  files: Record<string, string>;
}

const stock = { timeoutSec: 90, files: {} };
const shortAndAborting = {
  timeoutSec: 45,
  files: {
    '/usr/lib/systemd/system/service.d/10-timeout-abort.conf':
      '[Service]\nTimeoutStopFailureMode=abort\n',
  },
};

export const UPSTREAM: Profile = { name: 'upstream', label: 'upstream', version: 257, ...stock };

export const PROFILES: readonly Profile[] = [
  UPSTREAM,
  { name: 'ubuntu-22.04', label: 'Ubuntu 22.04', version: 249, ...stock },
  { name: 'ubuntu-24.04', label: 'Ubuntu 24.04', version: 255, ...stock },
  { name: 'debian-12', label: 'Debian 12', version: 252, ...stock },
  { name: 'debian-13', label: 'Debian 13', version: 257, ...stock },
  { name: 'azurelinux-3', label: 'Azure Linux 3', version: 255, ...shortAndAborting },
  { name: 'fedora', label: 'Fedora', version: 257, ...shortAndAborting },
  { name: 'rhel-9', label: 'RHEL 9', version: 252, ...stock },
  { name: 'flatcar', label: 'Flatcar', version: 257, ...stock },
];

export function findProfile(name: string): Profile | undefined {
  return PROFILES.find((profile) => profile.name === name);
}

export function describeUnknownProfile(name: string): string {
  return `There is no profile "${name}". Choose from: ${PROFILES.map((each) => each.name).join(', ')}.`;
}

/** The known profiles among `names`, or those that a workspace ships to by default. */
export function profilesNamed(names: readonly string[] = []): Profile[] {
  const known = [...new Set(names)].flatMap((name) => findProfile(name) ?? []);
  return known.length > 0 ? known : profilesNamed(['ubuntu-24.04', 'azurelinux-3']);
}
