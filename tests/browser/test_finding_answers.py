from playwright.sync_api import expect


def test_a_suggestion_is_chosen_with_the_keyboard_or_a_click(signed_in):
    page, addresses = signed_in("sales"), []
    page.on("request", lambda request: addresses.append(request.url))
    page.get_by_role("link", name="Sales desk").click()
    box, options = page.get_by_label("Your question"), page.get_by_role("option")
    turns = page.locator(".turn")

    box.press_sequentially("guarantee bc300")
    expect(options).to_have_text(["What is the warranty on the BC-300?"])
    box.press("Escape")
    expect(options).to_have_count(0)
    box.press("ArrowDown")
    expect(options).to_have_count(1)
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", options.get_attribute("id"))
    box.press("Enter")
    expect(turns.locator(".verified")).to_contain_text("12 years")
    expect(box).to_have_value("")

    box.fill("top dealrs")
    options.first.click()
    expect(turns.nth(1).locator(".verified table")).to_be_visible()

    box.fill("bc200")
    options.first.hover()
    box.press("Enter")
    expect(turns.nth(2).locator(".asked")).to_have_text("bc200")
    expect(options).to_have_count(0)
    assert not any("guarantee" in address or "dealrs" in address for address in addresses)


def test_the_list_of_answers_is_searched_and_asked_from(signed_in):
    page = signed_in("sales")
    page.get_by_role("link", name="Sales desk").click()
    page.get_by_role("link", name="Browse all answers").click()
    page.get_by_label("Search").fill("cobalt")
    expect(page.locator(".verified")).to_have_count(1)
    page.get_by_role("link", name="BC series battery datasheet").click()
    expect(page.locator("mark").first).to_contain_text("lithium iron phosphate")
    page.goto("/agents/sales/answers/?kind=workflow")
    page.get_by_role("button", name="Run the monthly review").click()
    expect(page.locator(".turn .verified")).to_have_count(4)
