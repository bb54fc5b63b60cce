import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useNavigate, useSearchParams } from "react-router";
import { Entrance, ShortForm } from "@/features/account/Entrance";
import { Password } from "@/features/account/fields";
import { api } from "@/lib/api/client";

const slugOf = (name: string) =>
  name
    .normalize("NFD")
    .toLowerCase()
    .replaceAll(/\p{M}/gu, "")
    .replaceAll(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replaceAll(/^-|-$/g, "");

/** Makes the first site and its administrator, and leads on to the reference data. */
export default function SetupPage() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const linked = useSearchParams()[0].get("token");
  const form = useForm({
    initialValues: { token: linked ?? "", site_name: "", site_slug: "", username: "", password: "", again: "" },
    validate: { again: (again, { password }) => (again === password ? null : t("setup.mismatch")) },
    onValuesChange(values, before) {
      if (values.site_name !== before.site_name && values.site_slug === slugOf(before.site_name))
        form.setFieldValue("site_slug", slugOf(values.site_name));
    },
  });
  const setUp = useMutation({
    meta: { showsErrors: true },
    async mutationFn() {
      const { again: _, ...request } = form.values;
      await api.GET("/api/v1/logged_in/"); // sets the CSRF cookie
      await api.POST("/api/v1/setup/", { body: request });
      await api.POST("/api/v1/login/", { body: { username: request.username, password: request.password } });
      await navigate("/settings?install", { replace: true });
    },
  });
  const field = (name: keyof typeof form.values) => ({
    required: true,
    withAsterisk: false,
    ...form.getInputProps(name),
  });
  return (
    <Entrance title={t("setup.title")} hint={t("setup.hint")}>
      <ShortForm of={setUp} submit={t("setup.submit")} onSubmit={form.onSubmit(() => setUp.mutate())}>
        {!linked && <TextInput label={t("setup.token")} description={t("setup.tokenHint")} {...field("token")} />}
        <TextInput label={t("setup.siteName")} maxLength={100} {...field("site_name")} />
        <TextInput label={t("setup.siteSlug")} description={t("setup.siteSlugHint")} {...field("site_slug")} />
        <TextInput label={t("login.username")} autoComplete="username" {...field("username")} />
        <Password
          label={t("login.password")}
          description={t("setup.passwordHint")}
          autoComplete="new-password"
          {...field("password")}
        />
        <Password label={t("setup.repeat")} autoComplete="new-password" {...field("again")} />
      </ShortForm>
    </Entrance>
  );
}
