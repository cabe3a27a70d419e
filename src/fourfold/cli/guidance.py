"""Finding the right option: help in sections, and a hint for a word from another tool."""

import click

from fourfold.cli.options import DESIGN, DISPLAY, FILE, INTERVAL, LABELS, QUESTION

_SHORT_LIST = 15
_SECTIONS = {
    "Labels": LABELS,
    "How the study was designed": DESIGN,
    "What to ask": (*QUESTION, "require", "every_group"),
    "Intervals": INTERVAL,
    "Reading the file": FILE,
    "Output": ("curve", "at", *DISPLAY, "help"),
}
_OTHER_WORDS = {
    "--truth": ("--actual", "--gold", "--gold-standard", "--target", "--outcome", "--y-true", "--true"),
    "--predicted": ("--test", "--y-pred", "--pred"),
    "--score": ("--probability", "--proba", "--y-score", "--marker"),
    "--threshold": ("--cutoff", "--cut-off", "--cut", "--cutpoint"),
    "--positive": ("--pos-label",),
    "--by": ("--group", "--group-by", "--groupby", "--subgroup"),
    "--confidence": ("--ci", "--alpha", "--level"),
    "--format": ("--json", "--csv"),
    "--output": ("-o", "--save", "--report", "--plot"),
}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        records = {
            each.name if each in self.params else "help": each.get_help_record(ctx) or ("", "") for each in options
        }
        if len(records) <= _SHORT_LIST:
            super().format_options(ctx, formatter)
            return
        # One width for all sections, so that they read as one table.
        width = max(len(flag) for flag, _ in records.values())
        rows = {name: (flag.ljust(width), text) for name, (flag, text) in records.items()}
        sections = {title: [rows.pop(name) for name in names if name in rows] for title, names in _SECTIONS.items()}
        for title, section in {"What to evaluate": list(rows.values()), **sections}.items():
            if section:
                with formatter.section(title):
                    formatter.write_dl(section)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            typed = error.option_name.lower().replace("_", "-")
            own = {flag for each in self.params for flag in each.opts}
            for flag, words in _OTHER_WORDS.items():
                if typed in words and flag in own:
                    ctx.fail(f"No such option '{error.option_name}'. Did you mean '{flag}'?")
            raise
