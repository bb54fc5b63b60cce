import { NumberInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";
import { AMOUNT_FIELD, useAmounts } from "./amounts";

type PriceList = Schemas["CreditPrices"];

const GENERAL = ["any_kit", "vcf_kit", "no_kit", "hour"] as const;
const KEY = ["credits", "prices"];

const valuesOf = (prices: PriceList): Record<string, number | string> =>
  Object.fromEntries([
    ...GENERAL.map((name) => [name, prices[name]]),
    ...prices.kits.map(({ id, price, own_price }) => [`kit${id}`, own_price ? price : ""]),
  ]);

function PriceForm({ prices }: { prices: PriceList }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const amount = useAmounts();
  const form = useForm({ initialValues: valuesOf(prices) });
  const save = useMutation({
    mutationFn(values: typeof form.values) {
      const general = GENERAL.filter((name) => form.isDirty(name)).map((name) => [name, Number(values[name])]);
      const kits = prices.kits
        .filter(({ id }) => form.isDirty(`kit${id}`))
        .map(({ id }) => ({ id, price: values[`kit${id}`] === "" ? undefined : Number(values[`kit${id}`]) }));
      return body(api.PATCH("/api/v1/credit_prices/", { body: { ...Object.fromEntries(general), kits } }));
    },
    onSuccess(saved) {
      client.setQueryData(KEY, saved);
      form.setValues(valuesOf(saved));
      form.resetDirty(valuesOf(saved));
      noticeSuccess(t("credit.pricesSaved"));
    },
  });
  const field = (name: string) => ({ ...AMOUNT_FIELD, allowNegative: false, ...form.getInputProps(name) });
  return (
    <FormCard
      title={t("credit.prices")}
      hint={t("credit.pricesHint")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      {GENERAL.map((name) => (
        <NumberInput key={name} label={t(`credit.price.${name}`)} required withAsterisk={false} {...field(name)} />
      ))}
      {prices.kits.map(({ id, name, site_name: site }) => (
        <NumberInput
          key={id}
          label={name}
          description={t("credit.kitHint", { site })}
          placeholder={amount(Number(form.values.any_kit))}
          {...field(`kit${id}`)}
        />
      ))}
    </FormCard>
  );
}

export function Prices() {
  const { t } = useTranslation();
  const amount = useAmounts();
  const canChange = useCan("manage_installation");
  const query = useQuery({ queryKey: KEY, queryFn: () => body(api.GET("/api/v1/credit_prices/")) });
  return (
    <div style={{ maxWidth: 796 }}>
      <Loaded query={query}>
        {(prices) =>
          canChange ? (
            <PriceForm key={prices.kits.length} prices={prices} />
          ) : (
            <Card title={t("credit.prices")} hint={t("credit.pricesHint")}>
              <Facts
                figures
                facts={[
                  ...GENERAL.map((name): [string, string] => [t(`credit.price.${name}`), amount(prices[name])]),
                  ...prices.kits.map((kit): [string, string] => [`${kit.name} (${kit.site_name})`, amount(kit.price)]),
                ]}
              />
            </Card>
          )
        }
      </Loaded>
    </div>
  );
}
