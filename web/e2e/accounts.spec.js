import { expect } from "@playwright/test";
import { inspect, openDemo, signIn, test } from "./support/fixtures.js";
import { appCode, startProvider } from "./support/identity.js";
import { startInbox } from "./support/inbox.js";
import { PASSWORD } from "./support/server.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function signOut(page) {
  await page.getByRole("button", { name: /^Account of/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveTitle("Variantry - Sign in");
}

/** Starts a server that knows its own address, and signs in its administrator. */
async function administer(page, server, role, ...flags) {
  server.addUser("sam", role);
  await server.start();
  await server.stop();
  await server.start("--public-url", `http://${server.address}`, ...flags);
  await page.goto(server.panel);
  await signIn(page, "sam");
  await page.getByRole("link", { name: "Admin" }).click();
}

async function invite(page, name, email) {
  await press(page, "Invite a user");
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("E-mail address").fill(email);
  await press(page, "Invite");
}

async function choosePassword(page, password) {
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(password);
  await press(page, "Set the password");
  await expect(page.getByText("Your password is set.")).toBeVisible();
}

async function verify(page, code) {
  await page.getByRole("textbox", { name: "Code" }).fill(code);
  await press(page, "Verify");
}

test("an invitation leads to two-factor sign-in, and a password is reset by mail", async ({ page, server }) => {
  const inbox = await startInbox();
  async function followLink(number) {
    await expect.poll(() => inbox.letters.length).toBeGreaterThan(number);
    await page.goto(/http:\S+/.exec(inbox.letters[number].replaceAll("=\n", "").replaceAll("=3D", "="))[0]);
  }
  await administer(page, server, "site_admin", "--smtp", inbox.address, "--mail-from", "panel@example.org");
  await invite(page, "ada", "ada@example.org");
  await expect(page.getByRole("row", { name: "ada" })).toContainText("Invited");
  await inspect(page, "users");
  await page.getByRole("tab", { name: "Sign-in rules" }).click();
  await page.getByLabel("Require two-factor").check();
  await press(page, "Save");
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible(); // the rule holds for its maker too
  await press(page, "Back to sign-in");
  await expect(page.getByLabel("Username")).toBeVisible();

  await followLink(0);
  await page.getByLabel("I have read and accept").check();
  await inspect(page, "activation");
  await choosePassword(page, PASSWORD);
  await signIn(page, "ada");
  const key = await page.locator("code").textContent();
  await inspect(page, "two-factor-setup");
  const used = appCode(key);
  await verify(page, used);
  const [recovery] = (await page.locator("pre").textContent()).split("\n");
  await press(page, "I have saved them");
  await signOut(page);
  await signIn(page, "ada");
  await verify(page, used);
  await expect(page.getByText("Two factor authentication code is wrong")).toBeVisible();
  await verify(page, appCode(key, 1));
  await signOut(page);

  await page.getByRole("link", { name: "Forgotten it?" }).click();
  await page.getByLabel("Username or e-mail address").fill("ada@example.org");
  await press(page, "Send the link");
  await followLink(2); // the letter between them told of the two-factor codes
  await choosePassword(page, "Another-horse-43");
  await signIn(page, "ada", "Another-horse-43");
  await verify(page, recovery);
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Account and sign-in" }).click();
  await expect(page.getByText("Recovery codes left: 9")).toBeVisible();
  await inspect(page, "account");

  const change = page.getByRole("form", { name: "Change your password" });
  await change.getByLabel("Current password").fill("Another-horse-43");
  await change.getByLabel("New password").fill(PASSWORD);
  await change.getByLabel("Repeat it").fill(PASSWORD);
  await change.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Your password was changed")).toBeVisible();
  await press(page, "New recovery codes");
  await page.getByLabel("Your password, to confirm this").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await press(page, "I have saved them");
  await expect(page.getByText("Recovery codes left: 10")).toBeVisible();
});

test("an administrator adds a sub-site and acts as its user, who comes by OpenID Connect", async ({ page, server }) => {
  const provider = await startProvider();
  const flags = ["--oidc-issuer", provider.issuer, "--oidc-client-id", "panel", "--oidc-name", "Hospital"];
  await administer(page, server, "system_admin", ...flags);
  await page.getByRole("tab", { name: "Installation" }).click();
  await page.getByLabel("Warning shown to everyone").fill("Maintenance at noon");
  await page.getByRole("form", { name: "All sites" }).getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("note")).toHaveText("Maintenance at noon");
  await page.getByRole("tab", { name: "Sites and customers" }).click();
  await press(page, "Add a site");
  await page.getByLabel("Name", { exact: true }).fill("Northern branch");
  await page.getByLabel("Short name").fill("north");
  await page.getByLabel("Sub-site of").selectOption("lab");
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  await inspect(page, "sites");
  await page.getByRole("row", { name: "Northern branch Sub-site" }).getByRole("link").click();
  await invite(page, "olga", "olga@example.org");
  await expect(page.getByRole("dialog")).toContainText(`${server.panel}#/password_reset?token=`);
  await page.keyboard.press("Escape");

  await press(page, "Actions for olga");
  await page.getByRole("menuitem", { name: "Act as this user" }).click();
  await press(page, "Act as this user");
  await expect(page.getByRole("alert")).toContainText("You are acting as olga.");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Northern branch");
  await press(page, "Return to my account");
  server.addUser("dan", "analyst");
  await page.getByLabel("Search users").fill("dan");
  await press(page, "Actions for dan");
  await page.getByRole("menuitem", { name: "Deactivate" }).click();
  await press(page, "Deactivate");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("row", { name: "Impersonation started" })).toContainText("sam as olga");
  await signOut(page);
  await signIn(page, "dan");
  await press(page, "Ask for an activation e-mail");
  await expect(page.getByText("administrators have been asked")).toBeVisible();

  provider.email = "stranger@example.org";
  await page.goto(`${server.panel}#/runs`);
  await expect(page).toHaveURL(/next=%2Fruns/);
  await press(page, "Continue with Hospital");
  await expect(page.getByText("No account here belongs to that identity.")).toBeVisible();
  provider.email = "olga@example.org";
  await press(page, "Continue with Hospital");
  await expect(page).toHaveTitle("Variantry - Runs");
  await expect(page.getByRole("button", { name: "Account of olga" })).toBeVisible();
});

test("an idle user is warned and signed out, and finds the unsaved case details again", async ({ page, server }) => {
  await page.clock.install();
  await openDemo(page, server);
  await page.getByRole("link", { name: "INVENTED-01" }).click();
  await page.getByRole("tab", { name: "Case" }).click();
  await page.getByLabel("Ethnicity").fill("Half typed");

  // The server's clock cannot be moved, so its word on the time that is left is stood in for.
  await page.route("**/logged_in/", (route) => route.fulfill({ json: { logged_in: true, expires_in: 50 } }));
  const reported = page.waitForResponse("**/extend_session/");
  await page.clock.fastForward("00:40");
  await (await reported).finished();
  const polled = page.waitForRequest("**/get_global_warning/");
  await page.clock.fastForward("04:10");
  expect((await polled).headers()["x-background"]).toBe("1");
  await press(page, "Stay signed in");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.unrouteAll();
  await page.context().clearCookies();
  await page.clock.fastForward("05:10");
  await expect(page).toHaveTitle("Variantry - Sign in");
  await signIn(page, server.printed.Username, server.printed.Password);
  await expect(page.getByLabel("Ethnicity")).toHaveValue("Half typed");
});
