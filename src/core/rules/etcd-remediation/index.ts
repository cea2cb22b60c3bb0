import type { Fault } from '../../model/faults';
import type { Rule } from '../rule';
import { assess } from './assess';
import { describeRemediation } from './fault';

export const etcdRemediationRule: Rule = {
  name: 'etcd-remediation',
  // The Machines and their controller are in one cluster, and the etcd in another.
  spansClusters: true,
  async run(context) {
    const faults: Fault[] = [];
    for (const cluster of await context.cluster.etcd()) {
      const refused = [
        ...cluster.passes.flatMap((pass) => (pass.refusal && pass.machine) || []),
        ...cluster.machines.filter((m) => m.refusedForQuorum && !m.deleting).map((m) => m.name),
      ];
      const last = cluster.passes.at(-1);
      const waiting = [
        ...cluster.machines.filter((m) => m.candidate).map((m) => m.name),
        ...(last?.machine && !last.deletion ? [last.machine] : []),
      ];
      for (const machine of new Set([...refused, ...waiting])) {
        const assessment = assess(cluster, machine);
        // With quorum lost, the controller fails before it gets as far as refusing.
        if (!refused.includes(machine) && assessment.diagnosis !== 'quorum-lost') continue;
        faults.push(await describeRemediation(context.store, assessment));
      }
    }
    return faults;
  },
};
