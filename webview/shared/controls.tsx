// The toolkit is archived upstream. Only this file imports it, so that it can be replaced here.
import {
  provideVSCodeDesignSystem,
  vsCodeBadge,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';
import { Icon } from './icon';

provideVSCodeDesignSystem().register(
  vsCodeBadge(),
  vsCodeButton(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeProgressRing(),
);

function element(tag: string, props: object, ...children: ComponentChildren[]): VNode {
  return h(`vscode-${tag}`, { ...props }, ...children) as VNode;
}

export function Button(props: {
  children: ComponentChildren;
  onClick: () => void;
  icon?: string;
  /** `icon` is flat, as in a toolbar. */
  appearance?: 'primary' | 'secondary' | 'icon';
  title?: string;
  disabled?: boolean;
}): VNode {
  const { children, icon, appearance = 'secondary', ...rest } = props;
  return element(
    'button',
    { appearance, ...rest },
    icon && <Icon name={icon} slot="start" />,
    children,
  );
}

export function IconButton(props: {
  icon: string;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}): VNode {
  const { icon, label, ...rest } = props;
  return element(
    'button',
    { appearance: 'icon', 'aria-label': label, title: label, ...rest },
    <Icon name={icon} />,
  );
}

export function Dropdown<Value extends string>(props: {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
}): VNode {
  return element(
    'dropdown',
    {
      'aria-label': props.label,
      value: props.value,
      onChange: (event: Event) =>
        props.onChange((event.target as HTMLSelectElement).value as Value),
    },
    props.options.map(({ value, label }) =>
      element('option', { key: value, value, selected: value === props.value }, label),
    ),
  );
}

export function Badge(props: { children: ComponentChildren }): VNode {
  return element('badge', {}, props.children);
}

export function Spinner(props: { label: string }): VNode {
  return element('progress-ring', { 'aria-label': props.label });
}
