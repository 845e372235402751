from benchmarks import prompts


def test_an_offer_counts_once_and_only_if_labelled_relevant(brain, tmp_path):
    file = tmp_path / "AGENTS.md"
    file.write_text("- Never edit the invoice templates.\n- Always retry\n  the payment API.\n")
    said = ["fix it", "the payment API is down", "restyle the invoice templates"]
    rows = [{"kind": "prompt", "text": text} for text in said]
    sessions = [{"history": "chkit", "project": "a", "session": n, "events": rows} for n in "ab"]

    answers = prompts.play(brain, file, sessions)
    [], [payment], [invoice] = answers.values()
    assert (payment.lines, invoice.lines) == (range(2, 4), range(1, 2))
    spoken, relevant, *_ = prompts.figures(
        {"chkit": 3}, [payment, invoice], {f"+{payment.label(3)}"}
    )
    assert (spoken.detail, relevant.detail) == ("2 of 3", "1 of 2; 1 unlabelled")
    assert relevant.misses
