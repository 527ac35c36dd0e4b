import type { ReactNode } from 'react';
import { channelLabel } from '../../app/model/image.ts';
import { channelColour } from './channels.ts';

export type FigureRow<Channel> = [label: string, cell: (channel: Channel) => ReactNode];

interface Props<Channel> {
  label: string;
  channels: Channel[];
  rows: FigureRow<Channel>[];
}

/** A column for each channel, and a row for each figure. */
export function FigureTable<Channel extends { name: string }>({ label, channels, rows }: Props<Channel>): ReactNode {
  return (
    <div className="figures">
      <table aria-label={label}>
        <thead>
          <tr>
            <td />
            {channels.map(({ name }) => (
              <th key={name} scope="col" style={{ color: channelColour(name) }}>
                {channelLabel(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([heading, cell]) => (
            <tr key={heading}>
              <th scope="row">{heading}</th>
              {channels.map((channel) => (
                <td key={channel.name}>{cell(channel)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
