import { ShieldCheck, X } from "lucide-react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Exact, Revealed } from "../../core/ui/Exact";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";

/** What the Bot may do without asking again. */
export default function RulesEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const host = useHostWords();
  const { slug } = bot;
  const { data, error, refetch } = useRead("toolApprovalRules", { slug });
  const revoke = useWrite("toolApprovalRuleRevoke");
  return (
    <>
      {data?.rules.length === 0 && <p className="hint">{t.noRules}</p>}
      <ul className="list">
        {data?.rules.map(({ id, exact, scopeLabel }) => (
          <li key={id} className="item rule">
            <ShieldCheck />
            <div className="grow">
              <p>
                <Revealed value={host(exact?.action ?? scopeLabel)} />
              </p>
              <p className="hint">{exact ? t.exactRule : t.scopeRule}</p>
              {exact && (
                <Exact value={exact.detail} diff={exact.format === "diff"} command={exact.format === "command"} />
              )}
            </div>
            <IconButton
              icon={X}
              label={t.revoke}
              disabled={revoke.isPending}
              onClick={() => revoke.mutate({ slug, ruleId: id })}
            />
          </li>
        ))}
      </ul>
      <Problem error={error} retry={refetch} />
      <Problem error={revoke.error} />
    </>
  );
}
