import { expect, test } from "vitest";
import { afterLogin, isPublic, loginPath } from "./paths";

test("sign-in returns to the route that it came from", () => {
  const route = "/analyses/germline_vcf/ab/cd?gene=BRCA1%2CTP53&class=VUS%2B";
  expect(afterLogin(new URL(loginPath(route), "http://127.0.0.1").searchParams.get("next"))).toBe(route);
  expect(afterLogin("#/runs")).toBe("/runs");
});

test.each([null, "", "https://example.org", "//example.org", "/\\example.org", "/login?next=/"])(
  "next=%s leads home",
  (next) => {
    expect(afterLogin(next)).toBe("/");
  },
);

test("only the public routes stay open after a 401", () => {
  expect(["/login", "/variants/abc", "/privacy_notice", "/", "/runs", "/logins"].filter(isPublic)).toEqual([
    "/login",
    "/variants/abc",
    "/privacy_notice",
  ]);
});
