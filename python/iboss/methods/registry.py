"""From a method's name to the method. The package's `__init__` fills the table."""

from iboss.base.validation import check_choice
from iboss.methods.method import Method

METHODS: dict[str, Method] = {}


def register_methods(*methods: Method) -> None:
    METHODS.update((method.name, method) for method in methods)


def resolve_method(method: str | Method, argument: str = "method") -> Method:
    return (
        method if isinstance(method, Method) else METHODS[check_choice(argument, method, METHODS)]
    )
