"""Results as Markdown tables."""

from dataclasses import dataclass


@dataclass
class Row:
    title: str
    result: float
    unit: str
    # The most that is allowed.
    target: float | None = None

    HEADER = "| Measure | Result | Target |\n| --- | ---: | ---: |"

    def __str__(self) -> str:
        verdict = "" if self.target is None else f"{self.target:g}{missed(self.result, self.target)}"
        return f"| {self.title} | {figure(self.result)} {self.unit} | {verdict} |"


@dataclass
class Cost:
    cpu_milliseconds: float
    peak_megabytes: float


@dataclass
class Growth:
    """What ten times the input costs."""

    title: str
    small_size: int
    small: Cost
    large: Cost

    TARGET = 12
    HEADER = (
        f"| Ten times the input (target: {TARGET} times the cost) | Sizes | CPU time, ms | Times | Memory, MB | Times |\n"
        "| --- | ---: | ---: | ---: | ---: | ---: |"
    )

    def __str__(self) -> str:
        time = self.cells(self.small.cpu_milliseconds, self.large.cpu_milliseconds)
        memory = self.cells(self.small.peak_megabytes, self.large.peak_megabytes)
        return f"| {self.title} | {self.small_size:,} → {self.small_size * 10:,} | {time} | {memory} |"

    def cells(self, small: float, large: float) -> str:
        return f"{small:,.0f} → {large:,.0f} | {large / small:.1f}{missed(large / small, self.TARGET)}"


@dataclass
class LeftOut:
    title: str
    reason: str

    def __str__(self) -> str:
        return f"Left out: {self.title}, {self.reason}."


Result = Row | Growth | LeftOut


def figure(number: float) -> str:
    return f"{number:.3g}" if number < 100 else f"{number:,.0f}"


def missed(result: float, target: float) -> str:
    return ", missed" if result > target else ""
