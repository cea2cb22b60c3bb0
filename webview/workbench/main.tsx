import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ViewKind } from '../../src/extension/workbench/protocol';
import '../shared/base.css';
import { IconButton } from '../shared/controls';
import { ToneIcon } from '../shared/icon';
import { saveState } from '../shared/vscode';
import './workbench.css';
import { FindingView } from './finding/view';
import { failures, host } from './host';
import { ObjectView } from './object/view';
import { RecordsView } from './records/view';

function Workbench({ kind }: { kind: ViewKind }): VNode {
  // Counts the run's changes. Whatever was loaded from the run depends on it.
  const [revision, setRevision] = useState(0);
  const [failure, setFailure] = useState('');
  useEffect(() => {
    host.on('runChanged', () => setRevision((last) => last + 1));
    failures.addEventListener('error', (event) => setFailure((event as ErrorEvent).message));
  }, []);
  const View = { records: RecordsView, finding: FindingView, object: ObjectView }[kind];
  return (
    <>
      <View revision={revision} />
      {failure && (
        <div class="failure" role="alert">
          <ToneIcon tone="bad" label="Error" />
          <span>{failure}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => setFailure('')} />
        </div>
      )}
    </>
  );
}

/** A frame forgets its focused element when the user leaves it, as they do to read a line. */
function keepFocusAcrossVisits(): void {
  let last: HTMLElement | undefined;
  document.addEventListener('focusin', ({ target }) => (last = target as HTMLElement));
  window.addEventListener('focus', () =>
    // A click that brings the focus back chooses its own element first.
    setTimeout(() => {
      const isLost = document.hasFocus() && document.activeElement === document.body;
      if (isLost) last?.focus({ preventScroll: true });
    }),
  );
}

keepFocusAcrossVisits();
void host.request('identify', null).then(({ kind, runPath }) => {
  saveState('runPath', runPath);
  render(<Workbench kind={kind} />, document.getElementById('root')!);
});
