import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Problem } from "../../core/ui/Feedback";
import { SelectField } from "../../core/ui/Field";
import { text } from "./text";
import { useWorkers } from "./useWorkers";

interface MachineChoiceProps {
  /** A worker's name, a pool's after an @, or empty for the Host. */
  site: string;
  onChange(site: string): void;
}

/** Shows nothing until workers are set up. */
export default function MachineChoice({ site, onChange }: MachineChoiceProps) {
  const t = useText(text);
  const isSetUp = useRead("workerSettings", {}).data?.server;
  const { data, error, refetch } = useWorkers();
  if (!isSetUp) return null;
  const workers = data?.workers ?? [];
  const pools = [...new Set(workers.flatMap((worker) => worker.description?.pools ?? []))].sort();
  return (
    <>
      <SelectField
        label={t.machine}
        hint={site.startsWith("@") ? t.poolHint : undefined}
        value={site}
        onChange={onChange}
      >
        <option value="">{t.host}</option>
        {workers.map(({ name, description }) => (
          <option key={name} value={name} disabled={!description}>
            {description ? name : `${name} (${t.silent})`}
          </option>
        ))}
        {pools.map((pool) => (
          <option key={pool} value={`@${pool}`}>
            {t.pool(pool)}
          </option>
        ))}
      </SelectField>
      <Problem error={error} retry={refetch} />
    </>
  );
}
