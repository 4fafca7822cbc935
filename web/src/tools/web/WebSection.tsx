import { useRead } from "../../core/api/queries";
import { Loading } from "../../core/ui/Feedback";
import { PrivateHostsForm } from "./PrivateHostsForm";
import { SearchForm } from "./SearchForm";

export default function WebSection() {
  const { data, error, refetch } = useRead("webSettings", {});
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form">
      <SearchForm saved={data.search} />
      <PrivateHostsForm saved={data.privateHosts} />
    </div>
  );
}
