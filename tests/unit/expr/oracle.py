"""Prints seeded random expressions, each with Python's answer after a tab: oracle.py SEED COUNT.

The names and their values are those of fixture.c. A case is left out where warptune is meant to differ: when an
integer passes 53 bits on the way, or a result is NaN or complex.
"""

import ast
import contextlib
import math
import random
import sys

NAMES = {"A": 6, "B": -4, "n": 1000, "layout": "soa", "TILE": -24, "sizes": [15, 17]}
NAMES |= {name: getattr(math, name) for name in ("ceil", "floor", "gcd", "lcm", "sqrt", "log2")}
LEAVES = "A B n n n TILE 0 1 2 3 7 32 0x10 1_000 0.5 2.0 1e-3 True False"
OPERATORS = "+ - * / // % + - * / // % & | ^ < <= > >= == != and or"
FORMS = (
    "-@;+@;~@;(@);(@);(@)**2;2**(@%9-3);(@<<A);(@>>2);(n>>B);abs(@);min(@,@);max(@,@,@);gcd(@,@);lcm(@,4);"
    "ceil(@/@);floor(@/@);int(@);round(@);round(@,2);float(@);bool(@);sqrt(@);ceil(log2(@));sizes[@];pow(@,3);"
    "(not @);(@ if @ else @);(@ in [@, 2, @]);(@ not in range(-9, 40, 3));(layout == 'soa');(@ % 8 == 0);"
    "len([@] * 3 + [1]);sum([x * @ for x in range(B, A) if x != @]);max([x - y for x in [@, 3] for y in range(3)])"
)


class Differs(Exception):
    pass


def checked(value):
    if isinstance(value, complex) or value != value or (isinstance(value, int | float) and abs(value) > 2**53):
        raise Differs
    return value


class Checking(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("checked", ast.Load()), [self.generic_visit(node)], [])

    visit_Call = visit_BinOp


def generate(chance, depth):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(LEAVES.split())
    form = f"@ {chance.choice(OPERATORS.split())} @" if chance.random() < 0.55 else chance.choice(FORMS.split(";"))
    first, *rest = form.split("@")
    return first + "".join(generate(chance, depth - 1) + piece for piece in rest)


def answer(text):
    tree = ast.fix_missing_locations(Checking().visit(ast.parse(text, mode="eval")))
    try:
        return repr(eval(compile(tree, "case", "eval"), NAMES | {"checked": checked}))
    except (ArithmeticError, TypeError, ValueError, IndexError):
        return "error"


def main():
    chance = random.Random(int(sys.argv[1]))
    for _ in range(int(sys.argv[2])):
        text = generate(chance, chance.randint(1, 4))
        with contextlib.suppress(Differs):
            print(text, answer(text), sep="\t")


main()
