import { Component, type ReactNode } from 'react';
import { messageOf } from '../../app/model/errors.ts';
import { Button } from './Button.tsx';

/** Keeps a fault in one part of the window from blanking the rest. */
export class Guard extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <div className="pane-message guard" role="alert">
        <p>This part of the window failed: {this.state.fault}</p>
        <Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>
      </div>
    );
  }
}
