import { findProfile, type Profile } from './profiles';

const LANES: [RegExp, string][] = [
  [/ubuntu[-_]?22\.?04/i, 'ubuntu-22.04'],
  [/ubuntu[-_]?24\.?04/i, 'ubuntu-24.04'],
  [/(?:azurelinux|azl)[-_]?v?3/i, 'azurelinux-3'],
  [/debian[-_]?12/i, 'debian-12'],
  [/debian[-_]?13/i, 'debian-13'],
  [/flatcar/i, 'flatcar'],
  [/fedora/i, 'fedora'],
  [/rh(?:el|cos)[-_]?9/i, 'rhel-9'],
];

/** The distribution that a CI lane's name or path gives, its last part first. */
export function profileOfLane(lane: string): Profile | null {
  for (const folder of lane.split(/[/!]/).reverse()) {
    const name = LANES.find(([pattern]) => pattern.test(folder))?.[1];
    if (name) return findProfile(name) ?? null;
  }
  return null;
}
