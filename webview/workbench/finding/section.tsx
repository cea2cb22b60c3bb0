import type { VNode } from 'preact';
import { shortPosition } from '../../../src/core/model/short-place';
import type { Section } from '../../../src/core/model/findings';
import { Icon, ToneIcon } from '../../shared/icon';
import { useArrowKeys } from '../hooks';
import { openLine } from '../host';
import { Block, useFirstFew } from './block';
import { columnKinds } from './section-layout';
import './section.css';

export function SectionTable({ section }: { section: Section }): VNode {
  const { title, columns, rows, note } = section;
  const [shown, showAll] = useFirstFew(rows, 10);
  const hasTones = rows.some(({ tone }) => tone && tone !== 'neutral');
  const hasLines = rows.some(({ at }) => at);
  const classes = columnKinds(section);
  const arrowKeys = useArrowKeys<HTMLDivElement>();
  return (
    <Block title={title} icon="table">
      {rows.length > 0 && (
        <div class="section card" {...arrowKeys}>
          <table>
            <thead>
              <tr>
                {hasTones && <th class="slim" aria-label="Verdict" />}
                {columns.map((column, at) => (
                  <th scope="col" class={classes[at]}>
                    {column}
                  </th>
                ))}
                {hasLines && <th class="slim" aria-label="Line" />}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ cells, tone = 'neutral', at }) => (
                <tr
                  class={`tone-${tone} ${at ? 'opens' : ''}`}
                  onClick={() => at && getSelection()?.isCollapsed !== false && openLine(at)}
                >
                  {hasTones && (
                    <td class="slim">{tone !== 'neutral' && <ToneIcon tone={tone} />}</td>
                  )}
                  {columns.map((_, column) => (
                    <td class={classes[column]}>{cells[column]}</td>
                  ))}
                  {hasLines && (
                    <td class="slim">
                      {at && (
                        <button
                          class="link"
                          data-item
                          title={`Open ${shortPosition(at)}`}
                          aria-label={`${cells[0]}: open ${shortPosition(at)}`}
                          onClick={(event) => {
                            event.stopPropagation();
                            openLine(at);
                          }}
                        >
                          <Icon name="go-to-file" />
                        </button>
                      )}
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {showAll}
      {note && <p class="note muted">{note}</p>}
    </Block>
  );
}
