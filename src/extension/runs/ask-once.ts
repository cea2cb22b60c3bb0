import type { Services } from '../api';
import { EngineProcess } from '../engine/engine-process';
import { engineScript } from './locations';

/** For a request that is not about one open run: it gets a process of its own. */
export function askOnce<Reply>(
  { context, log }: Services,
  ask: (engine: EngineProcess) => Promise<Reply>,
): Promise<Reply> {
  const engine = new EngineProcess(engineScript(context), (text) => log.warn(text));
  return ask(engine).finally(() => engine.stop());
}
