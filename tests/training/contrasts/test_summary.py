import pandas as pd

from phonoscope.training.contrasts.summary import rank_findings


def test_findings_count_and_rank_the_cells_across_languages():
    cells = [
        ("a", "languages", "language", 1, 2),
        ("b", "languages", "language", 5, 1),
        ("c", "languages", "language", 6, 3),
        ("d", "languages", "language", 9, 4),
        ("a", "languages", "speaker", 3, 50),
        ("b", "languages", "speaker", 2, 50),
        ("c", "languages", "speaker", 1, 50),
        ("a", "families", "language", 40, 1),
    ]
    table = pd.DataFrame(cells, columns=["contrast", "grid", "split", "aoc", "published_aoc"])
    table, families = table.assign(model="dnn", train="kn", test="ta"), {"Dravidian": ["kn", "ta"]}
    published, diagonal = rank_findings(table, families)
    assert "in 3 of the 4 cells" in published and "ρ = 0.80" in published  # 1 − 6·2 / (4·15)
    assert "over 3 contrasts" in diagonal and "ρ = -1.00" in diagonal
    assert rank_findings(table[:2], families) == []
