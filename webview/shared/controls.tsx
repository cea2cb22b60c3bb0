// The toolkit is archived upstream. Only this file imports it, so that it can be replaced here.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeProgressRing,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';
import { Icon } from './icon';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeProgressRing());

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
  // Without a label, the toolkit names a flat button "Icon Button", whatever text it holds.
  const label = appearance === 'icon' ? props.title : undefined;
  return element(
    'button',
    { appearance, 'aria-label': label, ...rest },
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

export function Spinner(props: { label: string }): VNode {
  return element('progress-ring', { 'aria-label': props.label });
}
