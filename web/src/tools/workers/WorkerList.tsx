import { RefreshCw } from "lucide-react";
import type { Schemas, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { CopyButton } from "../../core/ui/CopyButton";
import { Loading, Problem } from "../../core/ui/Feedback";
import { text } from "./text";
import { useWorkers } from "./useWorkers";

type Server = NonNullable<Value<"workerSettings">["server"]>;

export function WorkerList({ server, hasApiKey }: { server: Server; hasApiKey: boolean }) {
  const t = useText(text);
  const { data, error, refetch } = useWorkers();
  const command = commandFor(server, hasApiKey);
  return (
    <>
      <div className="field">
        <div className="inline">
          <h3 className="grow">{t.workers}</h3>
          <IconButton icon={RefreshCw} label={t.askAgain} onClick={() => refetch()} />
        </div>
        {data ? <Problem error={error} /> : <Loading error={error} retry={refetch} />}
        {data?.workers.length === 0 && <p className="hint">{t.none}</p>}
        <ul className="list workers">
          {data?.workers.map((worker) => (
            <WorkerRow key={worker.name} worker={worker} />
          ))}
        </ul>
      </div>
      <div className="field">
        <p className="hint">{t.add}</p>
        <div className="code-line">
          <code className="grow">{command}</code>
          <CopyButton value={command} label={t.copy} />
        </div>
      </div>
    </>
  );
}

function WorkerRow({ worker }: { worker: Schemas["WorkerView"] }) {
  const t = useText(text);
  const { description: it, name, assignments, commands, jobs } = worker;
  const running = Math.min(commands, it?.capacity ?? 0);
  const load = [
    t.assignments(assignments),
    commands > running && t.waiting(commands - running),
    jobs > 0 && t.jobs(jobs),
    it?.sandbox === "none" ? t.noSandbox : it?.allowsUnsandboxed && t.allowsUnsandboxed,
  ];
  return (
    <li className="worker" aria-label={name} data-answers={Boolean(it)}>
      <div className="worker-heading">
        <strong>{name}</strong>
        {it?.pools.map((pool) => (
          <span key={pool} className="tag">
            @{pool}
          </span>
        ))}
        <span className="hint">{it ? t.running(running, it.capacity) : t.silent}</span>
      </div>
      {it && (
        <>
          <progress aria-label={t.load(name)} value={running} max={it.capacity} />
          <p className="hint">{load.filter(Boolean).join(" · ")}</p>
          <p className="hint worker-facts">{it.roots.join(", ")}</p>
        </>
      )}
    </li>
  );
}

function commandFor(server: Server, hasApiKey: boolean): string {
  const quoted = (word: string) => (/^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const words = [
    hasApiKey && "TEMPORAL_API_KEY=KEY",
    `botharness worker --name build-box --root DIR --address ${quoted(server.address)}`,
    server.namespace !== "default" && `--namespace ${quoted(server.namespace)}`,
    !server.tls && "--no-tls",
    server.caCertificate && "--ca-file FILE",
    server.clientCertificate && "--cert-file FILE --key-file FILE",
  ];
  return words.filter(Boolean).join(" ");
}
