import subprocess

from proxfold.paper.jobs.provenance import commit_of


def test_new_results_leave_a_commit_clean_and_new_code_does_not(tmp_path):
    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *author, *arguments], cwd=tmp_path, text=True)

    (tmp_path / "results").mkdir()
    code, table = tmp_path / "code.py", tmp_path / "results" / "table.csv"
    code.touch()
    table.touch()
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "--message", "Start")
    head = git("log", "--format=%H").strip()
    table.write_text("1")
    assert commit_of(tmp_path) == head
    code.write_text("1")
    assert commit_of(tmp_path) == f"{head}-dirty"
