// Made-up dumps of a large cluster, and a made-up audit log in which every write has bodies.
import fs from 'node:fs';
import path from 'node:path';
import { START } from './inputs/cluster.mjs';
import { createRandom } from './inputs/random.mjs';

const PODS_PER_NODE = 30;
const EVENTS_PER_NODE = 200;
const PODS_PER_DEPLOYMENT = 10;
const LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
const USUAL_EVENTS = ['Scheduled', 'Pulling', 'Pulled', 'Created', 'Started'];
const stamp = (seconds) => `${new Date(START + seconds * 1000).toISOString().slice(0, 19)}Z`;

function suffix(number, length) {
  const digit = (_, place) =>
    LETTERS[Math.floor(number / LETTERS.length ** place) % LETTERS.length];
  return Array.from({ length }, digit).join('');
}

/** One pod in a hundred cannot pull its image. */
function pod(number, nodes) {
  const deployment = Math.floor(number / PODS_PER_DEPLOYMENT);
  const owner = `app-${deployment}-${suffix(deployment, 9)}`;
  const image = `registry.example/app:${deployment}`;
  const ready = number % 100 !== 0;
  const state = ready
    ? { running: { startedAt: stamp(5) } }
    : { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${owner}-${suffix(number, 5)}`,
      namespace: `load-${deployment % Math.ceil(nodes / 100)}`,
      uid: `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`,
      creationTimestamp: stamp(0),
      labels: { app: `app-${deployment}` },
      ownerReferences: [{ kind: 'ReplicaSet', name: owner, controller: true }],
    },
    spec: {
      nodeName: `node-${number % nodes}`,
      containers: [{ name: 'app', image, resources: { requests: { cpu: '10m', memory: '50Mi' } } }],
    },
    status: {
      phase: ready ? 'Running' : 'Pending',
      conditions: ['Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map((type) => ({
        type,
        status: ready || !type.endsWith('Ready') ? 'True' : 'False',
        lastTransitionTime: stamp(5),
      })),
      containerStatuses: [{ name: 'app', image, ready, restartCount: 0, state }],
    },
  };
}

function node(number) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `node-${number}`, uid: `node-uid-${number}`, creationTimestamp: stamp(-600) },
    status: {
      addresses: [{ type: 'InternalIP', address: `10.0.${number >> 8}.${number & 255}` }],
      allocatable: { cpu: '4', memory: '16Gi', pods: '110' },
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: stamp(-590) }],
      nodeInfo: { kubeletVersion: 'v1.34.3' },
    },
  };
}

function event(number, nodes) {
  const pods = nodes * PODS_PER_NODE;
  const { metadata, spec, status } = pod(number % pods, nodes);
  const { name, namespace, uid } = metadata;
  const turn = Math.floor(number / pods);
  const fails = status.phase === 'Pending' && turn > 1;
  const reason = fails ? 'Failed' : USUAL_EVENTS[turn % USUAL_EVENTS.length];
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${number}`, namespace },
    involvedObject: { kind: 'Pod', namespace, name, uid, fieldPath: 'spec.containers{app}' },
    type: fails ? 'Warning' : 'Normal',
    reason,
    message: fails
      ? `Failed to pull image "${spec.containers[0].image}": not found`
      : `${reason} app`,
    count: 1,
    firstTimestamp: stamp(turn),
    lastTimestamp: stamp(turn),
    source: { component: 'kubelet', host: spec.nodeName },
  };
}

function writeText(file, pieces) {
  const descriptor = fs.openSync(file, 'w');
  let text = '';
  for (const piece of pieces) {
    if ((text += piece).length < 1 << 20) continue;
    fs.writeFileSync(descriptor, text);
    text = '';
  }
  fs.writeFileSync(descriptor, text);
  fs.closeSync(descriptor);
}

function* list(count, item) {
  yield '{"apiVersion":"v1","items":[\n';
  for (let number = 0; number < count; number++) {
    yield `  ${JSON.stringify(item(number))}${number + 1 < count ? ',' : ''}\n`;
  }
  yield '],"kind":"List"}\n';
}

/** Gives the number of Events. */
export function writeLargeCluster(dir, nodes) {
  fs.mkdirSync(dir, { recursive: true });
  writeText(path.join(dir, 'nodes.json'), list(nodes, node));
  writeText(
    path.join(dir, 'pods.json'),
    list(nodes * PODS_PER_NODE, (number) => pod(number, nodes)),
  );
  writeText(
    path.join(dir, 'events.json'),
    list(nodes * EVENTS_PER_NODE, (number) => event(number, nodes)),
  );
  return nodes * EVENTS_PER_NODE;
}

/** Each pod is created and then has its status patched 19 times. Gives some of their names. */
export function writeAuditWithBodies(dir, bytes) {
  const random = createRandom(1);
  const names = [];
  const line = (number, turn) => {
    const body = pod(number * 100 + 1, 100);
    const { name, namespace } = body.metadata;
    body.metadata.annotations = { note: random.hex(400) };
    body.status.podIP = `10.1.0.${turn}`;
    const time = new Date(START + (number + turn * 1000) * 10).toISOString();
    return JSON.stringify({
      ...{ kind: 'Event', apiVersion: 'audit.k8s.io/v1', level: 'RequestResponse' },
      ...{ auditID: random.uuid(), stage: 'ResponseComplete' },
      requestURI: `/api/v1/namespaces/${namespace}/pods${turn ? `/${name}/status` : ''}`,
      verb: turn ? 'patch' : 'create',
      user: { username: turn ? `system:node:${body.spec.nodeName}` : 'tester' },
      objectRef: { resource: 'pods', namespace, name, subresource: turn ? 'status' : undefined },
      responseStatus: { code: turn ? 200 : 201 },
      ...{ requestObject: turn ? { status: body.status } : body, responseObject: body },
      ...{ requestReceivedTimestamp: time, stageTimestamp: time },
    });
  };
  function* lines() {
    for (let first = 0, size = 0; size < bytes; first += 100) {
      names.push(pod(first * 100 + 1, 100).metadata.name);
      for (let at = 0; at < 2000; at++) {
        const text = `${line(first + (at % 100), Math.floor(at / 100))}\n`;
        size += text.length;
        yield text;
      }
    }
  }
  fs.mkdirSync(dir, { recursive: true });
  writeText(path.join(dir, 'audit.log'), lines());
  return names;
}
