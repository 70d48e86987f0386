from tests.games import find_games


def test_the_games_are_found_beside_the_checkout_a_folder_above_it_or_its_link(tmp_path):
    games, clone = tmp_path / "ci/shared/games", tmp_path / "ci/runs/1/clone"
    games.mkdir(parents=True)
    clone.mkdir(parents=True)
    (tmp_path / "link").symlink_to(clone)
    checkouts = (tmp_path / "ci/clone", clone, tmp_path / "link")
    assert {find_games(checkout) for checkout in checkouts} == {games}
