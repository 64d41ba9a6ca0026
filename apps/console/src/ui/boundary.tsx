import { Component, type ReactNode } from 'react';
import { messageOf } from '../format.ts';

/** Keeps a schema or a result that cannot be drawn from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <p className="failure" role="alert">
        The console cannot show this: {this.state.failure}
      </p>
    );
  }
}
