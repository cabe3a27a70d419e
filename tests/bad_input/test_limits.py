"""Each stated limit, from both sides, in a process whose memory and processor time are capped."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
PRELUDE = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
import numpy as np, fourfold as ff
def file(*pieces):
    with open("study", "w") as stream:
        stream.writelines(pieces)
    return "study"
ids, bits = np.arange(2_000_000), np.arange(2_000_000) % 7 < 3
"""
# What must work, and what must be refused.
LIMITS = {
    "classes": ("print(ff.evaluate(ids % 5000, ids // 3 % 5000))", "ff.evaluate(ids, ids)"),
    "groups": ("ff.evaluate(bits, bits[::-1], by=ids % 5000).to_dict()", "ff.evaluate(bits, bits, by=ids)"),
    "combinations of groups": (
        "ff.evaluate(bits, bits, by=[ids % 71, ids % 67])",
        "ff.evaluate(bits, bits, by=[ids % 4999, ids % 4993])",
    ),
    "models": (
        "print(ff.compare(bits[:99], {k: bits[k : k + 99] for k in range(100)}, baseline='0'))",
        "ff.compare(bits, dict.fromkeys(range(101), bits))",
    ),
    "cases": (
        "ff.from_counts(tp=10**18, fp=10**18, fn=1, tn=10**18, interval='bootstrap').to_dict()",
        "ff.evaluate([1] * 5, [1] * 5, count=[10**18] * 5)",
    ),
    "prevalence": (
        "print(ff.from_counts(tp=5, fp=1, fn=1, tn=5, prevalence=1e-15))",
        "ff.from_counts(tp=5, fp=1, fn=1, tn=5, prevalence=1e-16)",
    ),
    "draws": (
        "ff.evaluate(bits[:1000], score=ids[:1000], interval='bootstrap', resamples=100_000).roc_auc",
        "ff.from_counts(tp=5, fp=1, fn=1, tn=5, interval='bootstrap', resamples=10**9)",
    ),
    "oversampling": (
        "ff.rebalance(ids == 0, method='oversample', ratio=0.1)",
        "ff.rebalance(ids == 0, method='oversample', ratio=0.001)",
    ),
    "planning": (
        "ff.plan(sensitivity=0.9, require='sensitivity>=0.8999')",
        "ff.plan(sensitivity=0.9, require='sensitivity>=0.8999999')",
    ),
    "a line": (
        "ff.evaluate('y', 'p', data=file('y,p,note\\n1,0,', 'x' * 500_000))",
        "ff.evaluate('y', 'p', data=file('y,p,note\\n1,0,', *['x' * 1_000_000] * 300))",
    ),
    "a saved result": (
        "ff.from_counts(tp=5, fp=1, fn=1, tn=5).save('r.json'); ff.load('r.json')",
        "open('r.json', 'w').truncate(1 << 32); ff.load('r.json')",
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_within_a_limit_it_works_and_beyond_it_is_refused(limit, tmp_path):
    within, beyond = LIMITS[limit]
    code = f"{PRELUDE}\n{within}\ntry:\n    {beyond}\nexcept ff.InputError:\n    print('refused')"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("refused\n"), done.stderr
