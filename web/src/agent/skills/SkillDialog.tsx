import { useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import { Dialog } from "../../core/ui/Dialog";
import { Loading } from "../../core/ui/Feedback";
import { Document } from "../memory/Document";
import type { Skill } from "./SkillsEntry";

export default function SkillDialog({ slug, skill, onClose }: { slug: string; skill: Skill; onClose(): void }) {
  const { data, error, refetch } = useQuery({ ...queryFor("skillText", { slug, name: skill.name }), gcTime: 0 });
  return (
    <Dialog title={skill.name} shape="wide" onClose={onClose}>
      <p className="hint skill-path">{skill.path}</p>
      {data ? <Document source={data.text} /> : <Loading error={error} retry={refetch} />}
    </Dialog>
  );
}
