import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { QueryError } from '../../../src/core/model/errors';
import type { Instant } from '../../../src/core/model/records';
import { IconButton } from '../../shared/controls';
import { Icon } from '../../shared/icon';
import { useRequest } from '../../shared/use-request';
import { host } from '../host';
import './query-bar.css';
import { suggest, type Suggestion } from './suggestions';

const ICONS = { history: 'history', field: 'symbol-field', value: 'symbol-constant' };

interface Props {
  input: RefObject<HTMLInputElement | null>;
  text: string;
  onText: (text: string) => void;
  onSubmit: (query: string) => void;
  /** What is wrong with `text`. */
  error: QueryError | undefined;
  history: string[];
  moment: Instant | null;
}

/** A native input: a combobox must share a DOM tree with its list, and the toolkit's field does not. */
export function QueryBar({ input, text, onText, onSubmit, error, history, moment }: Props): VNode {
  // The list is open while there is a caret to complete at.
  const [caret, setCaret] = useState<number | null>(null);
  const [chosen, setChosen] = useState(-1);
  const underline = useRef<HTMLDivElement>(null);
  const loaded = useRequest(
    async (signal) =>
      caret === null
        ? []
        : suggest(text, caret, {
            history,
            moment,
            fetchValues: async (field, containing) =>
              (await host.request('values', { query: '', field, containing, limit: 50 }, signal))
                .values,
          }),
    [text, caret, history[0]],
  );
  const suggestions = caret === null ? [] : (loaded.value ?? []);
  const followScroll = (): void => underline.current?.scrollTo(input.current!.scrollLeft, 0);

  useLayoutEffect(followScroll, [error]);
  useEffect(() => {
    document.getElementById(`suggestion-${chosen}`)?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);

  function openAt(position: number | null): void {
    setCaret(position);
    setChosen(-1);
  }

  function submit(query: string): void {
    openAt(null);
    onSubmit(query);
  }

  function accept({ kind, query, caret }: Suggestion): void {
    if (kind === 'history') return submit(query);
    input.current!.value = query;
    input.current!.setSelectionRange(caret, caret);
    onText(query);
    openAt(kind === 'field' ? caret : null);
  }

  function press({ key, ctrlKey, shiftKey, isComposing }: KeyboardEvent): boolean {
    const count = suggestions.length;
    // The list of a moment ago would undo what was typed since.
    const choice = loaded.loading ? undefined : suggestions[chosen];
    const first =
      loaded.loading || /(^|\s)$/.test(text.slice(0, caret ?? 0)) ? undefined : suggestions[0];
    if (isComposing) return false;
    if (key === 'Enter' && choice) accept(choice);
    else if (key === 'Enter') submit(text);
    else if (key === 'Tab' && !shiftKey && (choice ?? first)) accept((choice ?? first)!);
    else if (key === 'Escape' && count > 0) openAt(null);
    else if (key === 'ArrowDown' && count > 0) setChosen((chosen + 1) % count);
    else if (key === 'ArrowUp' && count > 0) setChosen(chosen <= 0 ? count - 1 : chosen - 1);
    else if (key === 'ArrowDown' || key === 'ArrowUp' || (key === ' ' && ctrlKey)) {
      openAt(input.current!.selectionStart);
    } else {
      if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key)) openAt(null);
      return false;
    }
    return true;
  }

  return (
    <div class={`query ${error ? 'invalid' : ''}`}>
      <Icon name="search" />
      <div class="query-text">
        <input
          ref={input}
          type="text"
          role="combobox"
          aria-label="Query"
          aria-autocomplete="list"
          aria-expanded={suggestions.length > 0}
          aria-controls="suggestions"
          aria-activedescendant={suggestions[chosen] && `suggestion-${chosen}`}
          aria-invalid={!!error}
          aria-describedby={error && 'query-error'}
          placeholder={'Query, such as code:5xx -verb:watch "timed out" (↓ for fields and history)'}
          spellcheck={false}
          autocomplete="off"
          value={text}
          onInput={({ currentTarget }) => {
            onText(currentTarget.value);
            openAt(currentTarget.value ? currentTarget.selectionStart : null);
          }}
          onKeyDown={(event) => press(event) && event.preventDefault()}
          onScroll={followScroll}
          onBlur={() => openAt(null)}
        />
        {error && (
          <div class="query-underline" ref={underline} aria-hidden="true">
            {text.slice(0, error.start)}
            <mark>{text.slice(error.start, error.end) || ' '}</mark>
            {text.slice(error.end)}
          </div>
        )}
      </div>
      {text && (
        <IconButton
          icon="close"
          label="Clear Query"
          onClick={() => {
            submit('');
            input.current!.focus();
          }}
        />
      )}
      {error && (
        <div class="query-error" id="query-error" role="alert">
          {error.message}
        </div>
      )}
      <ul
        id="suggestions"
        class="suggestions"
        role="listbox"
        aria-label="Suggestions"
        tabIndex={-1}
        hidden={suggestions.length === 0}
      >
        {suggestions.map((suggestion, index) => (
          <li
            id={`suggestion-${index}`}
            role="option"
            aria-selected={index === chosen}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(suggestion)}
          >
            <Icon name={ICONS[suggestion.kind]} />
            <span class="mono ellipsis">{suggestion.label}</span>
            <span class="suggestion-detail">{suggestion.detail}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
