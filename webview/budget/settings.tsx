import type { VNode } from 'preact';
import type { BudgetPage, LinePlace } from '../../src/extension/units/budget-protocol';

export function SettingsTable({
  page,
  onReveal,
}: {
  page: BudgetPage;
  onReveal: (place: LinePlace) => void;
}): VNode {
  return (
    <section aria-label="Effective values" class="values">
      <h2>Effective values</h2>
      <table>
        <thead>
          <tr>
            <th scope="col">Setting</th>
            {page.profiles.map(({ label }) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.settings.map(({ name, values }) => (
            <tr key={name}>
              <th scope="row" class="mono">
                {name}
              </th>
              {values.map(({ text, origin, at }, index) => (
                <td key={index}>
                  <span class="value">{text}</span>{' '}
                  {at ? (
                    <button
                      class="link origin"
                      aria-label={`Go to ${name} at ${origin}`}
                      onClick={() => onReveal(at)}
                    >
                      {origin}
                    </button>
                  ) : (
                    <span class="muted origin">{origin}</span>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
