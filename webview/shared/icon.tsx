import type { VNode } from 'preact';
import type { Tone } from '../../src/core/model/charts';

/** A codicon. It is decoration: the text or label beside it carries the meaning. */
export function Icon(props: { name: string; slot?: string }): VNode {
  return <span class={`codicon codicon-${props.name}`} slot={props.slot} aria-hidden="true" />;
}

export const TONES: Record<Tone, { icon: string; word: string }> = {
  neutral: { icon: 'circle-small-filled', word: 'neutral' },
  good: { icon: 'pass', word: 'good' },
  warning: { icon: 'warning', word: 'warning' },
  bad: { icon: 'error', word: 'bad' },
  unknown: { icon: 'question', word: 'unknown' },
};

/** A tone as a shape with a name, so that colour is never the only sign of it. */
export function ToneIcon(props: { tone: Tone; label?: string }): VNode {
  const { icon, word } = TONES[props.tone];
  return (
    <span
      class={`codicon codicon-${icon} tone-icon tone-${props.tone}`}
      role="img"
      aria-label={props.label ?? word}
    />
  );
}
