import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import { useAddress } from "@/lib/address";
import { api, body } from "@/lib/api/client";
import { Loaded } from "@/ui/Loaded";
import { optionsQuery } from "../queries";
import { templateName } from "./names";
import { TemplateForm } from "./TemplateForm";

/** The form of a template, of a copy of one, or of a new one. */
export default function TemplatePage() {
  const { id } = useParams();
  const [params] = useAddress();
  const source = Number(id === "new" ? params.get("from") : id);
  return source ? <Stored key={`${id} ${source}`} id={source} copy={id === "new"} /> : <Blank />;
}

function Blank() {
  return (
    <Loaded query={useQuery(optionsQuery("germline", "en"))}>
      {({ defaults }) => <TemplateForm initial={{ ...defaults, name: "", type: "germline", default: false }} />}
    </Loaded>
  );
}

function Stored({ id, copy }: { id: number; copy: boolean }) {
  const { t } = useTranslation();
  const query = useQuery({
    queryKey: ["reportTemplate", id],
    gcTime: 0,
    queryFn: () => body(api.GET("/api/v1/report_templates/{id}/", { params: { path: { id } } })),
  });
  return (
    <Loaded query={query}>
      {(stored) => {
        const { name, type, lang, theme, template_data, variant_columns, components } = stored;
        const design = { type, lang, theme, template_data, variant_columns, components };
        return copy ? (
          <TemplateForm
            initial={{ ...design, name: t("templates.copyOf", { name: templateName(stored) }), default: false }}
          />
        ) : (
          <TemplateForm initial={{ ...design, name, default: stored.default }} stored={stored} />
        );
      }}
    </Loaded>
  );
}
