import { expect } from "@playwright/test";
import { chooseFiles, goTo, inspect, savedBy, signIn, test } from "./support/fixtures.js";
import { startInbox } from "./support/inbox.js";

test("a ticket's life, from a sample's page to the site's ledger", async ({ page, server, browser }) => {
  const inbox = await startInbox();
  const mailed = (to, subject) =>
    expect.poll(() => inbox.letters.filter((text) => text.includes(to) && text.includes(subject))).toHaveLength(1);
  await server.start(
    "--demo",
    "--smtp",
    inbox.address,
    "--mail-from",
    "panel@example.org",
    "--public-url",
    "http://127.0.0.1",
  );
  server.addUser("ada", "site_admin", "demo", "--email", "ada@example.org");
  server.addUser("sue", "system_admin", "desk", "--email", "sue@example.org");

  await page.goto(server.panel);
  await signIn(page, "ada");
  await page.getByRole("link", { name: "INVENTED-01" }).click();
  await page.getByRole("button", { name: "Ask support" }).click();
  await page.getByLabel("Subject").fill("Reanalyse with <new> genes");
  await page.getByLabel("Message").fill("The phenotype has changed.\nPlease run it again.");
  await chooseFiles(
    page,
    { name: "genes.html", mimeType: "text/html", buffer: Buffer.from("<p>DEMO7") },
    "attachments",
  );
  await page.getByLabel("Critical").check();
  await inspect(page, "ticket-new");
  await page.getByRole("button", { name: "Open the ticket" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Reanalyse with <new> genes");
  await expect(page.getByRole("link", { name: "INVENTED-01" })).toBeVisible();
  await mailed("sue@example.org", "Ticket #1 is critical");

  const desk = await (await browser.newContext()).newPage();
  await desk.goto(`${server.panel}#/credits?tab=prices`);
  await signIn(desk, "sue");
  await desk.getByLabel("Hour of work on a ticket").fill("80");
  await desk.getByRole("button", { name: "Save" }).click();
  await expect(desk.getByText("Prices saved")).toBeVisible();
  await desk.getByRole("button", { name: "Add credits" }).click();
  await desk.getByRole("dialog").getByLabel("Site").selectOption("demo");
  await desk.getByLabel("Amount").fill("100.5");
  await desk.keyboard.press("Enter");
  await expect(desk.getByRole("dialog")).toBeHidden();
  await desk.getByRole("link", { name: "1 ticket has new activity" }).click();
  await expect(desk.getByText("New activity", { exact: true })).toBeVisible();
  await inspect(desk, "tickets");
  await desk.getByRole("link", { name: "Reanalyse" }).click();
  const file = await savedBy(desk, () => desk.getByRole("link", { name: "genes.html" }).click());
  expect([file.name, String(file.content)]).toEqual(["genes.html", "<p>DEMO7"]);
  await expect(desk.getByText("INVENTED-01")).toBeHidden();
  await expect(desk.getByRole("link", { name: "Tickets", exact: true })).toHaveCount(2); // the count is gone
  await desk.getByLabel("Reply").fill("Which assembly?");
  await desk.getByLabel("Status after sending").selectOption("Information required");
  await desk.getByLabel("Minutes spent").fill("45");
  await desk.getByRole("button", { name: "Send" }).click();
  await mailed("ada@example.org", "Ticket #1 needs more information");
  await inspect(desk, "ticket");

  const status = page.locator("header");
  const reply = async (text) => {
    await page.getByLabel("Reply").fill(text);
    await page.getByRole("button", { name: "Send" }).click();
    await expect(status.getByText("Open", { exact: true })).toBeVisible();
  };
  await page.reload();
  await expect(page.getByText("Support needs more information from you.")).toBeVisible();
  await reply("GRCh38");
  await mailed("sue@example.org", "New reply to ticket #1");
  await desk.reload();
  await desk.getByRole("button", { name: "Status" }).click();
  await desk.getByRole("menuitem", { name: "Finished" }).click();
  await mailed("ada@example.org", "Ticket #1 is finished");
  await page.getByRole("button", { name: "Close the ticket" }).click();
  await expect(status).toContainText("Closed");
  await reply("One more thing");
  expect(inbox.letters.join()).not.toMatch(/Reanalyse|phenotype|INVENTED/);

  await goTo(page, "Tickets");
  await page.getByRole("button", { name: "Send feedback" }).click();
  await page.getByRole("radio", { name: "5" }).check();
  await page.getByRole("dialog").getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("Thank you for your feedback")).toBeVisible();
  await desk.goto(`${server.panel}#/tickets?tab=feedback`);
  await expect(desk.getByText("5 of 5")).toBeVisible();
  await desk.context().close();

  await page.getByRole("button", { name: /^Account of/ }).click();
  await page.getByRole("menuitem", { name: "Credits" }).click();
  await expect(page.getByRole("row", { name: "Work on a ticket" })).toContainText(/45 min\s*−60.00\s*40.50/);
  await inspect(page, "credits");
});
