// Parsing a large script and its neighbours takes seconds, so it has a thread of its own.
import { type ScriptAnalysis, standalone } from '../../core';
import { serveParent } from '../../core/model/threads';

export type CheckRequest = Parameters<typeof standalone.scripts>[0];

export type CheckProtocol = {
  requests: { check(request: CheckRequest): ScriptAnalysis };
  events: Record<never, never>;
};

serveParent<CheckProtocol>({ check: standalone.scripts });
