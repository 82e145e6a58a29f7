import shutil
from urllib.parse import urljoin

from browser import chromium, command, lab
from playwright.sync_api import expect

from kit.answers import open_answers
from kit.cli.lab import copy_notebooks
from kit.knowledge import EXAMPLES

expect.set_options(timeout=60_000)
VIEWER = ".jp-HTMLViewer iframe:visible"


def viewer(page):
    return page.locator(VIEWER).content_frame


def test_a_user_sees_a_result_changes_answers_saves_and_exports_what_is_on_screen(tmp_path):
    (exports := tmp_path / "exports").mkdir()
    for name in ("order_flow.json", "weekly_digest.json"):
        shutil.copy(EXAMPLES / name, exports)
    (file := exports / "review.yaml").write_text("# Ours.\ndefaults:\n  owner: shop team\n")
    with chromium() as page, lab(tmp_path, exports) as open_notebook:
        open_notebook(page, "review")
        may_run, belongs = (page.locator(".wf .card b").nth(n) for n in (0, 1))
        title = page.locator(".wf h1")
        expect(may_run).to_have_text("Hold")  # before anything is run
        expect(may_run).to_have_css("display", "block")

        page.get_by_role("button", name="Show the controls").first.click()
        page.get_by_label("Is the task rare?").select_option("yes")
        expect(belongs).to_have_text("Back to manual")
        page.get_by_label("Workflow", exact=True).select_option(index=1)
        expect(title).to_have_text("Weekly stock digest")

        command(page, "notebook:run-all-cells")
        expect(title).to_have_text("Weekly stock digest")
        expect(page.get_by_text("Answers for “Order fulfilment”")).to_be_attached()
        file.write_text(file.read_text() + "  team_can_test: no\n")
        expect(belongs).to_have_text("Stay")
        expect(page.get_by_label("Can the team test it")).to_have_value("no")
        (seconds := page.get_by_label("Within how many seconds")).fill("30 secs max")  # and no Enter
        page.get_by_role("button", name="Save answers").first.click()
        expect(page.get_by_text("Saved in")).to_contain_text("is not saved for “Weekly stock digest”: '30 secs max'")
        expect(seconds).to_have_value("30 secs max")

        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload an export").click()
        chooser.value.set_files(EXAMPLES / "refund_sketch.yaml")
        expect(title).to_have_text("Refund requests")
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        command(page, "docmanager:save")

    saved = (tmp_path / "workflow-notebooks" / "review.ipynb").read_text()
    assert "<h1>Refund requests</h1>" in saved and "widget-view" not in saved
    assert open_answers(file).workflows["exOrderFlow00001"]["rare"] is True
    assert file.read_text().startswith("# Ours.\ndefaults:\n  owner: shop team\n  team_can_test: no\n")
    assert copy_notebooks(tmp_path / "workflow-notebooks") == []


def test_the_box_that_is_being_typed_in_outlasts_a_reload(tmp_path):
    (exports := tmp_path / "exports").mkdir()
    shutil.copy(EXAMPLES / "order_flow.json", exports)
    with chromium() as page, lab(tmp_path, exports) as open_notebook:
        open_notebook(page, "cost_model")
        command(page, "notebook:run-all-cells")
        page.get_by_label("Runs a month").press_sequentially("777", timeout=60_000)
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
    assert "777" in next((tmp_path / "workflow-notebooks").glob(".cost_model-*.unsaved")).read_text()


def test_any_notebook_opens_on_results_and_the_estate_links_to_the_reports(tmp_path, monkeypatch, wfkit):
    monkeypatch.chdir(tmp_path)
    (exports := tmp_path / "exports").mkdir()
    for name in ("order_flow.json", "weekly_digest.json"):
        shutil.copy(EXAMPLES / name, exports)
    wfkit("review", exports)
    with chromium() as page, lab(tmp_path, exports) as open_notebook:
        open_notebook(page, "estate")
        page.get_by_role("link", name="Order fulfilment").first.click()
        expect(viewer(page).locator("h1")).to_have_text("Order fulfilment")


def test_the_links_of_an_index_and_its_reports_work_inside_lab_with_its_protections_on(tmp_path, monkeypatch, wfkit):
    monkeypatch.chdir(tmp_path)
    (exports := tmp_path / "exports").mkdir()
    shutil.copy(EXAMPLES / "weekly_digest.json", exports)
    (exports / "orders.json").write_text((EXAMPLES / "order_flow.json").read_text().replace("Order fulfilment", "Café"))
    wfkit("review", exports, "--out", "week #1")
    with chromium() as page, lab(tmp_path, exports) as open_notebook:
        open_notebook(page, "review")
        page.locator(".jp-BreadCrumbs-home").click()
        for name in ("week #1", "index.html"):
            page.locator(".jp-DirListing-item", has_text=name).dblclick()
        shown = viewer(page)
        shown.get_by_role("link", name="Café").first.click()
        expect(shown.locator("h1")).to_have_text("Café")
        shown.get_by_role("link", name="When it fails").click()
        expect(shown.locator("#failures")).to_be_in_viewport()
        shown.get_by_role("link", name="All workflows").click()
        expect(shown.locator("h1")).to_have_text("2 processes running")

        page.evaluate("jupyterapp.shell.currentWidget.close()")  # so that the next link must wait for its page
        page.get_by_role("tab", name="café").click()
        shown.get_by_role("link", name="See the estate page").click()
        expect(shown.locator("#cost")).to_be_in_viewport()

        page.emulate_media(color_scheme="null")
        page.evaluate("void jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
        expect(shown.locator("html")).to_have_css("background-color", "rgb(20, 23, 28)")

        expect(page.locator(VIEWER)).to_have_attribute("sandbox", "allow-same-origin")
        address = urljoin(page.url, "/files/week%20%231/index.html")
        assert page.request.get(address).status == 403  # with the cookie, and from no page of Lab's


def test_an_edited_notebook_is_never_overwritten(tmp_path):
    assert copy_notebooks(tmp_path) == []
    (tmp_path / "review.ipynb").write_text("my own")
    (tmp_path / "handoff.ipynb").unlink()
    assert copy_notebooks(tmp_path) == ["review.ipynb"]
    assert (tmp_path / "review.ipynb").read_text() == "my own" and (tmp_path / "handoff.ipynb").exists()
