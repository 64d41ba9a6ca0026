import type { Secrets } from '@plugdeck/core/host';
import { checkClients } from '../doctor/client-entries.ts';
import { checkComposition } from '../doctor/composition.ts';
import type { Diagnosis } from '../doctor/diagnosis.ts';
import { type RequestFlags, print } from './terminal.ts';

const MARKS = { ok: 'ok  ', warn: 'WARN', fail: 'FAIL' };

function report(findings: Diagnosis[]) {
  const sections = [...new Set(findings.map(({ area }) => area))].map((area) => {
    const lines = findings
      .filter((one) => one.area === area)
      .map(({ status, subject, message, fix }) => {
        const line = `  ${MARKS[status]}  ${subject ? `${subject}: ` : ''}${message}`;
        return (fix ? `${line}\n→ ${fix}` : line).replaceAll('\n', '\n        ');
      });
    return [area.replace(/^./, (first) => first.toUpperCase()), ...lines].join('\n');
  });
  const count = (status: string, noun: string) => {
    const { length } = findings.filter((one) => one.status === status);
    return `${length} ${noun}${length === 1 ? '' : 's'}`;
  };
  return [...sections, `${count('fail', 'failure')}, ${count('warn', 'warning')}.`].join('\n\n');
}

/** Checks everything between a client and a tool, and says how to fix what is wrong. */
export async function doctorCommand(flags: RequestFlags, secrets: Secrets): Promise<void> {
  const checked = await Promise.all([checkComposition(flags, secrets), checkClients(secrets)]);
  // The bin has already refused a Node that is too old.
  const node: Diagnosis = { area: 'node', status: 'ok', message: `Node ${process.versions.node}.` };
  const findings = [node, ...checked.flat()].map((one) => ({
    ...one,
    message: secrets.redact(one.message),
  }));
  const ok = findings.every(({ status }) => status !== 'fail');
  if (!ok) process.exitCode = 1;
  print(flags.json ? JSON.stringify({ ok, findings }, null, 2) : report(findings));
}
