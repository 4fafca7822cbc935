import { type CardProps, cardFor } from "../../../app/layout/features";

/** Draws a message that carries a card, in place of its text. */
export function CardView(props: CardProps) {
  const View = cardFor(props.card.kind);
  // A Host that was upgraded under an open tab may send a kind that this page does not know.
  return View ? <View {...props} /> : <p className="plain-text">{props.message.body}</p>;
}
