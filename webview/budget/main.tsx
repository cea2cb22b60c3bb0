import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { BudgetPage, BudgetProtocol } from '../../src/extension/units/budget-protocol';
import '../shared/base.css';
import { Button, Spinner } from '../shared/controls';
import { Icon } from '../shared/icon';
import { connect, saveState } from '../shared/vscode';
import './budget.css';
import { Legend, ProfileSection } from './chart';
import { SettingsTable } from './settings';

const host = connect<BudgetProtocol>();

function App(): VNode {
  const [page, setPage] = useState<BudgetPage | null>();
  useEffect(() => {
    host.request('budget', null).then(setPage, () => setPage(null));
    return host.on('changed', setPage);
  }, []);
  useEffect(() => {
    if (page) saveState('uri', page.uri);
  }, [page?.uri]);

  if (page === undefined) return <Spinner label="Reading the unit" />;
  const note = page ? page.note : 'The unit that was shown here can no longer be opened.';
  return (
    <main class="budget">
      <header>
        <h1>{page?.unit ?? 'Restart budget'}</h1>
        <Button onClick={() => void host.request('chooseUnit', null)}>Choose Unit…</Button>
      </header>
      {note && (
        <p role="status">
          <Icon name="info" /> {note}
        </p>
      )}
      {page && page.profiles.length > 0 && (
        <>
          <p class="muted">
            A unit that keeps failing reaches <span class="mono">failed</span> only if it uses up
            its starts inside one window.
          </p>
          <Legend />
          {page.profiles.map((profile) => (
            <ProfileSection key={profile.label} profile={profile} axisSec={page.axisSec} />
          ))}
          <SettingsTable page={page} onReveal={(place) => void host.request('reveal', place)} />
        </>
      )}
    </main>
  );
}

render(<App />, document.getElementById('root')!);
