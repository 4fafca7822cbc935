import { useEffect } from "react";
import { useMoment } from "../agent/schedules/moments";
import { useWrite } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { CopyButton } from "../core/ui/CopyButton";
import { Problem } from "../core/ui/Feedback";
import type { Identity } from "./model";
import { Outward } from "./Steps";
import { text } from "./text";

/** Telegram's link sends the code by itself. */
const withCode = (url: string, code: string) => (url.startsWith("https://t.me/") ? `${url}?start=${code}` : url);

/** With `eager`, a code is made without being asked for. */
export function Pairing(props: { identity: Identity; access: "owner" | "guests"; eager?: boolean }) {
  const t = useText(text);
  const moment = useMoment();
  const { access, eager } = props;
  const { id: identityId, account, pairingCodes } = props.identity;
  const { mutate: issue, ...issuing } = useWrite("imPairingCode");
  const open = pairingCodes.find((each) => each.access === access);
  const wanted = eager && !open;
  useEffect(() => {
    if (wanted) issue({ identityId, access });
  }, [wanted, issue, identityId, access]);
  return (
    <div className="im-pairing">
      {open && (
        <>
          <p>{t.sendCode[access](account.name)}</p>
          <div className="code-line">
            <code>{open.code}</code>
            <CopyButton value={open.code} label={t.copyCode} />
          </div>
        </>
      )}
      <div className="inline">
        {open && account.chatUrl && <Outward href={withCode(account.chatUrl, open.code)}>{t.openChat}</Outward>}
        {open && <span className="hint grow">{t.goodUntil(moment(open.expiresAt))}</span>}
        <Button small busy={issuing.isPending} onClick={() => issue({ identityId, access })}>
          {open ? t.newCode : t.pair[access]}
        </Button>
      </div>
      <Problem error={issuing.error} />
    </div>
  );
}
