"""Ways in which people lay out this working, spell it and get it wrong. See `sheets` for the notation."""
# A row of a sheet is one line, however long.
# ruff: noqa: E501

H = "=-(C#/B#)*LOG(C#/B#,2)-(D#/B#)*LOG(D#/B#,2)"


def spelled(formula, mark="right::0.940286"):
    """One node, with its total in B2 and its counts in C2 and D2."""
    name = "Entropy" if "LOG" in formula or "LN" in formula else "Gini"
    return f"\n| Total | Yes | No | {name}\nAll | 14 | 9 | 5 | {formula} @{mark}"


def outlook(gain, sunny=H + " @right", overcast="0 @right", rain=H + " @right", parent=H + " @right"):
    """The weather table's root and one split. The total is in B, the counts in C and D, the entropies in E."""
    return f"""
| Total | Yes | No | Entropy | Gain
All | 14 | 9 | 5 | {parent}
Sunny | 5 | 2 | 3 | {sunny} | {gain}
Overcast | 4 | 4 | 0 | {overcast}
Rain | 5 | 3 | 2 | {rain}
"""


def thesis(changes=None):
    """The C4.5 table of many theses, with some cells changed."""
    h = "=(-E#/D#)*IMLOG2(E#/D#)+(-F#/D#)*IMLOG2(F#/D#) @right"

    def scores(rows):
        gain = "=$G$2-(" + "+".join(f"(D{r}/$D$2)*G{r}" for r in rows) + ") @right"
        info = "=" + "+".join(f"(-D{r}/$D$2)*IMLOG2(D{r}/$D$2)" for r in rows) + " @right"
        return f"{gain} | {info} | =H#/I# @right"

    text = f"""
Node | Atribut | Nilai | Jumlah | Yes | No | Entropi | Gain | Split Info | Gain Ratio
1 | Total | | 14 | 9 | 5 | {h}
| Outlook | | | | | | {scores((4, 5, 6))}
| | Sunny | 5 | 2 | 3 | {h}
| | Overcast | 4 | 4 | 0 | 0 @right
| | Rain | 5 | 3 | 2 | {h}
| Humidity | | | | | | {scores((8, 9))}
| | High | 7 | 3 | 4 | {h}
| | Normal | 7 | 6 | 1 | {h}
| Wind | | | | | | {scores((11, 12))}
| | Weak | 8 | 6 | 2 | {h}
| | Strong | 6 | 3 | 3 | {h}
"""
    rows = [line.split("|") for line in text.strip("\n").splitlines()]
    for address, content in (changes or {}).items():
        row, column = rows[int(address[1:]) - 1], ord(address[0]) - ord("A")
        row[column] = row[column].partition(" @")[0] + " " + content if content.startswith("@") else content
    return "\n" + "\n".join("|".join(row) for row in rows)


SPELLINGS = {
    "ln over ln 2": spelled("=-(C2/B2*LN(C2/B2)+D2/B2*LN(D2/B2))/LN(2)"),
    "log over log 2": spelled("=-C2/B2*LOG(C2/B2)/LOG(2)-D2/B2*LOG10(D2/B2)/LOG10(2)"),
    "a typed factor for the base": spelled("=-3.3219*(C2/B2*LOG(C2/B2)+D2/B2*LOG(D2/B2))"),
    "a typed divisor for the base": spelled("=-(C2/B2*LN(C2/B2)+D2/B2*LN(D2/B2))/0.693"),
    "a difference of logs": spelled("=-C2/B2*(LOG(C2,2)-LOG(B2,2))-D2/B2*(LOG(D2,2)-LOG(B2,2))"),
    "log of the inverse": spelled("=C2/B2*LOG(B2/C2,2)+D2/B2*LOG(1/(D2/B2),2)"),
    "difference of logs": spelled("=-C2/B2*(LOG(C2,2)-LOG(B2,2))-D2/B2*(LOG(D2,2)-LOG(B2,2))"),
    "divided once": spelled("=-(C2*LOG(C2/B2,2)+D2*LOG(D2/B2,2))/B2"),
    "logs of the counts": spelled("=LOG(B2,2)-(C2*LOG(C2,2)+D2*LOG(D2,2))/B2"),
    "logs of the counts over the total": spelled("=(B2*LOG(B2,2)-C2*LOG(C2,2)-D2*LOG(D2,2))/B2"),
    "one minus the share": spelled("=-(C2/B2)*LOG(C2/B2,2)-(1-C2/B2)*LOG(1-C2/B2,2)"),
    "the rest of the total": spelled("=-(C2/B2)*LOG(C2/B2,2)-((B2-C2)/B2)*LOG((B2-C2)/B2,2)"),
    "log first": spelled("=-LOG(C2/B2,2)*C2/B2-LOG(D2/B2,2)*D2/B2"),
    "times minus one": spelled("=-1*(C2/B2)*LOG(C2/B2,2)+(-1)*(D2/B2)*LOG(D2/B2,2)"),
    "zero minus": spelled("=0-C2/B2*LOG(C2/B2,2)-D2/B2*LOG(D2/B2,2)"),
    "a leading plus": spelled("=+-(+C2/B2)*LOG(+C2/B2,2)-(D2/B2)*LOG(D2/B2,2)"),
    "guarded as a whole": spelled("=IF(OR(C2=0,D2=0),0,-C2/B2*LOG(C2/B2,2)-D2/B2*LOG(D2/B2,2))"),
    "guarded inside the log": spelled("=-C2/B2*LOG(IF(C2=0,1,C2/B2),2)-D2/B2*LOG(MAX(D2/B2,1E-10),2)"),
    "nudged off zero": spelled("=-C2/B2*LOG(C2/B2+0.000001,2)-D2/B2*LOG(D2/B2+0.000001,2)"),
    "rounded shares": spelled("=-ROUND(C2/B2,2)*LOG(ROUND(C2/B2,2),2)-ROUND(D2/B2,2)*LOG(ROUND(D2/B2,2),2)"),
    "typed shares": spelled("=-0.643*LOG(0.643,2)-0.357*LOG(0.357,2)"),
    "shares as powers": spelled("=-LOG((C2/B2)^(C2/B2)*(D2/B2)^(D2/B2),2)"),
    "Gini by squares": spelled("=1-(C2^2+D2^2)/B2^2", "right::0.459184"),
    "Gini by SUMSQ": spelled("=1-SUMSQ(C2:D2)/SUM(C2:D2)^2", "right::0.459184"),
    "Gini by products": spelled("=1-(C2/B2)*(C2/B2)-D2*D2/(B2*B2)", "right::0.459184"),
    "Gini as 2pq": spelled("=2*(C2/B2)*(D2/B2)", "right::0.459184"),
    "Gini as p(1-p)": spelled("=C2/B2*(1-C2/B2)+D2/B2*(1-D2/B2)", "right::0.459184"),
    "base 10 as a unit": spelled("=-C2/B2*LOG(C2/B2)-D2/B2*LOG(D2/B2)", "right::0.283054"),
    "gain in one cell": outlook(
        "=(-9/14*LOG(9/14,2)-5/14*LOG(5/14,2))-(5/14*(-2/5*LOG(2/5,2)-3/5*LOG(3/5,2))+4/14*(-4/4*LOG(4/4,2))"
        "+5/14*(-3/5*LOG(3/5,2)-2/5*LOG(2/5,2))) @right::0.24675"
    ),
    "gain as mutual information": outlook(
        "=E2+C3/B2*LOG(C3/B3,2)+D3/B2*LOG(D3/B3,2)+C5/B2*LOG(C5/B5,2)+D5/B2*LOG(D5/B5,2) @right::0.24675"
    ),
    "gain as a mean of falls": outlook("=B3/B2*(E2-E3)+B4/B2*(E2-E4)+B5/B2*(E2-E5) @right::0.24675"),
    "gain of typed numbers": outlook("=0.94-(5/14*0.971+4/14*0+5/14*0.971) @right::0.24675"),
    "gain with typed weights": outlook("=E2-(0.357*E3+0.286*E4+0.357*E5) @right::0.24675"),
    "gain without the pure branch": outlook("=E2-B3/B2*E3-B5/B2*E5 @right::0.24675"),
    "gain with equal branches joined": outlook("=E2-2*(B3/B2)*E3 @right::0.24675"),
    "gain with equal branches added up": outlook("=E2-(10/14)*E3 @right::0.24675"),
    "gain by SUMPRODUCT": outlook("=E2-SUMPRODUCT(B3:B5,E3:E5)/SUM(B3:B5) @right::0.24675"),
    "gain as an absolute value": outlook("=ABS((B3*E3+B4*E4+B5*E5)/B2-E2) @right::0.24675"),
    "a dash for a pure branch": outlook("=E2-SUMPRODUCT(B3:B5,E3:E5)/B2 @right::0.24675", overcast="-"),
    "a blank for a pure branch": outlook("=E2-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @right::0.24675", overcast=""),
    "truncated results": outlook("0.246 @right", "0.970 @right", rain="0.970 @right", parent="0.940 @right"),
    "decimal commas in text": outlook("0,247 @right", "0,971 @right", rain="0,971 @right", parent="0,940 @right"),
    "a gain from rounded steps": outlook("0.246464 @right"),
    "the thesis table": thesis(),
}

ARRAY_SPELLINGS = {
    "SUMPRODUCT of logs": spelled("=-SUMPRODUCT(C2:D2/B2,LOG(C2:D2/B2,2))"),
    "SUMPRODUCT with a guard": spelled("=-SUMPRODUCT(C2:D2/B2*LN(C2:D2/B2+(C2:D2=0)))/LN(2)"),
    "SUMPRODUCT of squares": spelled("=1-SUMPRODUCT((C2:D2/B2)^2)", "right::0.459184"),
    "SUMPRODUCT in base 10 beside bits": outlook(
        "=E2-SUMPRODUCT(B3:B5,E3:E5)/B2 @follows::0.24675",
        sunny="=-SUMPRODUCT(C3:D3/B3,LOG(C3:D3/B3)) @wrong:log base 10:0.970951",
    ),
    "a range that stops short": outlook("=E2-SUMPRODUCT(B3:B4,E3:E4)/B2 @wrong:child left out:0.24675"),
}
"""These need LibreOffice to work out their values."""

GAIN = "=E2-(B3/B2*E3+B4/B2*E4+B5/B2*E5)"
FOLLOWS = GAIN + " @follows::0.24675"


def sunny(formula, cause):
    return outlook(FOLLOWS, sunny=f"{formula} @wrong:{cause}:0.970951")


SLIPS = {
    "base 10 in one term": sunny("=-C3/B3*LOG(C3/B3,2)-D3/B3*LOG(D3/B3)", "log base 10"),
    "natural logs in one cell": sunny("=-C3/B3*LN(C3/B3)-D3/B3*LN(D3/B3)", "log base e"),
    "log times 2": sunny("=-C3/B3*LOG(C3/B3)*2-D3/B3*LOG(D3/B3)*2", ""),
    "number and base swapped": sunny("=-C3/B3*LOG(2,C3/B3)-D3/B3*LOG(2,D3/B3)", ""),
    "log of the count": sunny("=-C3/B3*LOG(C3,2)-D3/B3*LOG(D3,2)", ""),
    "no minus": sunny("=C3/B3*LOG(C3/B3,2)+D3/B3*LOG(D3/B3,2)", "sign or bracket"),
    "a minus for the first term only": sunny("=-C3/B3*LOG(C3/B3,2)+D3/B3*LOG(D3/B3,2)", "sign or bracket"),
    "terms multiplied": sunny("=(-C3/B3*LOG(C3/B3,2))*(-D3/B3*LOG(D3/B3,2))", ""),
    "no brackets round the total": sunny("=-C3/C3+D3*LOG(C3/(C3+D3),2)-D3/C3+D3*LOG(D3/(C3+D3),2)", "wrong result"),
    "the parent's total": sunny("=-C3/B2*LOG(C3/B2,2)-D3/B2*LOG(D3/B2,2)", "wrong denominator"),
    "the parent's total outside the log": sunny("=-C3/B2*LOG(C3/B3,2)-D3/B2*LOG(D3/B3,2)", "wrong denominator"),
    "the class totals": sunny("=-C3/C2*LOG(C3/C2,2)-D3/D2*LOG(D3/D2,2)", "wrong denominator"),
    "one class twice": sunny("=-C3/B3*LOG(C3/B3,2)-C3/B3*LOG(C3/B3,2)", "slipped reference"),
    "the other class in the log": sunny("=-C3/B3*LOG(C3/B3,2)-D3/B3*LOG(C3/B3,2)", "slipped reference"),
    "shares crossed": sunny("=-C3/B3*LOG(D3/B3,2)-D3/B3*LOG(C3/B3,2)", ""),
    "the row above": sunny("=-C2/B2*LOG(C2/B2,2)-D2/B2*LOG(D2/B2,2)", "slipped reference"),
    "one term only": sunny("=-C3/B3*LOG(C3/B3,2)", "term left out"),
    "fractions from the parent": sunny("=-9/14*LOG(9/14,2)-5/14*LOG(5/14,2)", "stale copied number"),
    "the parent's value pasted": sunny("0.940286", "stale copied number"),
    "a typed 0": sunny("0", "typed 0 for an impure node"),
    "a typed 1": sunny("1", ""),
    "a mistyped digit": sunny("0.907951", "wrong result"),
    "Gini for one branch": sunny("=1-(C3/B3)^2-(D3/B3)^2", "Gini mixed with entropy"),
    "a log of zero": outlook(GAIN + " @follows::0.24675", overcast=H + " @wrong:log of zero:0"),
    "no bracket": outlook("=E2-B3/B2*E3+B4/B2*E4+B5/B2*E5 @wrong:sign or bracket:0.24675"),
    "a bracket too many": outlook("=E2-(B3/B2*E3-B4/B2*E4-B5/B2*E5) @wrong:sign or bracket:0.24675"),
    "the wrong way round": outlook("=(B3/B2*E3+B4/B2*E4+B5/B2*E5)-E2 @wrong:sign or bracket:0.24675"),
    "added": outlook("=E2+(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong:sign or bracket:0.24675"),
    "parent inside the bracket": outlook("=(E2-B3/B2)*E3-B4/B2*E4-B5/B2*E5 @wrong::0.24675"),
    "branches multiplied": outlook("=E2-(B3/B2*E3)*(B5/B2*E5) @wrong::0.24675"),
    "weights added to entropies": outlook("=E2-(B3/B2+E3+B4/B2+E4+B5/B2+E5) @wrong::0.24675"),
    "a plain sum": outlook("=E2-E3-E4-E5 @wrong:unweighted children:0.24675"),
    "a plain mean": outlook("=E2-AVERAGE(E3:E5) @wrong:unweighted children:0.24675"),
    "sizes as weights": outlook("=E2-(B3*E3+B4*E4+B5*E5) @wrong::0.24675"),
    "weights upside down": outlook("=E2-(B2/B3*E3+B2/B4*E4+B2/B5*E5) @wrong::0.24675"),
    "weights of one class": outlook("=E2-(C3/C2*E3+C4/C2*E4+C5/C2*E5) @wrong::0.24675"),
    "weights swapped": outlook("=E2-(B4/B2*E3+B3/B2*E4+B5/B2*E5) @wrong::0.24675"),
    "an unanchored total": outlook("=E2-(B3/B2*E3+B4/B3*E4+B5/B4*E5) @wrong:slipped reference:0.24675"),
    "one child only": outlook("=E2-E3 @wrong::0.24675"),
    "a child left out": outlook("=E2-(B3/B2*E3+B4/B2*E4) @wrong:child left out:0.24675"),
    "the parent typed as 1": outlook("=1-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong:wrong parent:0.24675"),
    "a child as the parent": outlook("=E3-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong:wrong parent:0.24675"),
    "a blank as the parent": outlook("=F2-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong::0.24675"),
    "the total as the parent": outlook("=B2-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong::0.24675"),
    "a Gini parent": outlook("=0.459-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @wrong:Gini mixed with entropy:0.24675"),
    "no parent": outlook("=B3/B2*E3+B4/B2*E4+B5/B2*E5 @wrong:weighted taken as gain:0.24675"),
    "a mistyped gain": outlook("0.264750 @wrong:wrong result:0.24675"),
    "a typed child that is stale": outlook("=0.94-(5/14*0.811+4/14*0+5/14*0.971) @wrong::0.24675"),
    "a typed 0 in the gain": outlook("=E2-(B3/B2*0+B4/B2*0+B5/B2*E5) @wrong:typed 0 for an impure node:0.24675"),
    "an error hidden in the gain": outlook(f"=IFERROR({GAIN[1:]},0) @follows", overcast=H + " @wrong:log of zero"),
    "ratio over the parent": thesis({"J7": "=H7/G2 @wrong:wrong divisor:0.151836"}),
    "ratio over another SplitInfo": thesis({"J7": "=H7/I3 @wrong:wrong divisor:0.151836"}),
    "ratio upside down": thesis({"J7": "=I7/H7 @wrong:wrong divisor:0.151836"}),
    "ratio as a difference": thesis({"J7": "=I7-H7 @wrong::0.151836"}),
    "ratio of another gain": thesis({"J10": "=H7/I10 @wrong::0.048849"}),
    "SplitInfo without a branch": thesis(
        {"I3": "=(-D4/D2)*IMLOG2(D4/D2)+(-D5/D2)*IMLOG2(D5/D2) @wrong:term left out:1.577406", "J3": "@follows"}
    ),
    "SplitInfo of the classes": thesis(
        {"I10": "=(-E11/D11)*IMLOG2(E11/D11)+(-F11/D11)*IMLOG2(F11/D11) @wrong::0.985228", "J10": "@follows"}
    ),
    "SplitInfo copied from above": thesis(
        {"I10": "=(-D8/D2)*IMLOG2(D8/D2)+(-D9/D2)*IMLOG2(D9/D2) @wrong::0.985228", "J10": "@follows"}
    ),
    "SplitInfo with no minus": thesis(
        {"I10": "=(D11/D2)*IMLOG2(D11/D2)+(D12/D2)*IMLOG2(D12/D2) @wrong:sign or bracket:0.985228", "J10": "@follows"}
    ),
    "SplitInfo in base 10": thesis(
        {"I10": "=-D11/D2*LOG(D11/D2)-D12/D2*LOG(D12/D2) @wrong:log base 10:0.985228", "J10": "@follows"}
    ),
    "SplitInfo typed wrong": thesis({"I10": "0.895 @wrong::0.985228", "J10": "@follows"}),
    "a gain copied from above": thesis({"H10": "=G2-(D8/D2*G8+D9/D2*G9) @wrong::0.048127", "J10": "@follows"}),
    "a gain that runs into the next attribute": thesis(
        {"H7": "=G2-(D8/D2*G8+D9/D2*G9+D10/D2*G10+D11/D2*G11) @wrong::0.151836", "J7": "@follows"}
    ),
    "a count that misses its row's total": thesis(
        {"E8": "2 @wrong:miscount:3", "G8": "@follows", "H7": "@follows", "J7": "@follows"}
    ),
    "a total that misses its row's counts": thesis(
        {"D8": "8 @wrong:miscount:7", "G8": "@follows", "H7": "@follows", "I7": "@follows", "J7": "@follows"}
    ),
    "Gini not squared": spelled("=1-(C2/B2)^2-(D2/B2)", "wrong:sign or bracket:0.459184"),
    "Gini with a plus": spelled("=1-(C2/B2)^2+(D2/B2)^2", "wrong:sign or bracket:0.459184"),
    "Gini with a minus in the bracket": spelled("=1-((C2/B2)^2-(D2/B2)^2)", "wrong:sign or bracket:0.459184"),
    "shares added before they are squared": """
| Rows | Yes | No | Gini
All | 14 | 9 | 5 | =1-(C#/B#)^2-(D#/B#)^2 @right
Weak | 8 | 6 | 2 | =1-((C#/B#)+(D#/B#))^2 @wrong::0.375
Strong | 6 | 3 | 3 | =1-(C#/B#)^2-(D#/B#)^2 @right
Gain | =E2-B3/B2*E3-B4/B2*E4 @follows::0.030612
""",
    "a lone entropy with no minus": spelled("=C2/B2*LOG(C2/B2,2)+D2/B2*LOG(D2/B2,2)", "wrong:sign or bracket:0.940286"),
}

SUNNY = f"""Outlook = Sunny | Total | Yes | No | Entropy | Gain
All | 5 | 2 | 3 | {H} @right
Humidity
High | 3 | 0 | 3 | 0 @right | =E2-(B4/B2*E4+B5/B2*E5) @right
Normal | 2 | 2 | 0 | 0 @right
Wind"""

WITH_ROWS = {
    "the thesis table": thesis(),
    "a miscount whose margins add up": thesis(
        {"E8": "4 @wrong:miscount:3", "F8": "3 @wrong:miscount:4", "E9": "5 @wrong:miscount:6"}
        | {"F9": "2 @wrong:miscount:1", "G9": "@follows::0.591673", "H7": "@follows::0.151836", "J7": "@follows"}
    ),
    "a miscounted root": thesis(
        {"E2": "8 @wrong:miscount:9", "F2": "6 @wrong:miscount:5", "G2": "@follows::0.940286"}
        | dict.fromkeys(["H3", "J3", "H7", "J7", "H10", "J10"], "@follows")
    ),
    "counting inside the formula": """
Entropy | =-COUNTIF(Data!E:E,"Yes")/14*LOG(COUNTIF(Data!E:E,"Yes")/14,2)-COUNTIF(Data!E:E,"No")/14*LOG(COUNTIF(Data!E:E,"No")/14,2) @right::0.940286
""",
    "miscounted fractions": """
Entropy(S) | =-9/14*LOG(9/14,2)-5/14*LOG(5/14,2) @right
Entropy(Weak) | =-5/8*LOG(5/8,2)-3/8*LOG(3/8,2) @wrong:miscount:0.811278
Entropy(Strong) | =-4/6*LOG(4/6,2)-2/6*LOG(2/6,2) @wrong:miscount:1
Gain(S, Wind) | =B1-8/14*B2-6/14*B3 @follows::0.048127
""",
    "fractions in their lowest terms": """
Entropy(S) | =-9/14*LOG(9/14,2)-5/14*LOG(5/14,2) @right
Entropy(Weak) | =-3/4*LOG(3/4,2)-1/4*LOG(1/4,2) @right
Entropy(Strong) | =-1/2*LOG(1/2,2)-1/2*LOG(1/2,2) @right
Gain(S, Wind) | =B1-4/7*B2-3/7*B3 @right::0.048127
""",
    "shares as decimals": """
Entropy(Sunny) | =-0.4*LOG(0.4,2)-0.6*LOG(0.6,2) @right
Entropy(Hot) | 0 @right
Entropy(Mild) | =-0.5*LOG(0.5,2)-0.5*LOG(0.5,2) @right
Entropy(Cool) | 0 @right
Gain(Sunny, Temp) | =B1-(0.4*B2+0.4*B3+0.2*B4) @right::0.570951
""",
    "a miscount in a child node": f"""
{SUNNY}
Weak | 3 | 2 @wrong:miscount:1 | 1 @wrong:miscount:2 | {H} | =E2-(B7/B2*E7+B8/B2*E8) @follows::0.019973
Strong | 2 | 0 @wrong:miscount:1 | 2 @wrong:miscount:1 | 0 @follows::1
""",
    "the root's counts left in a child node": f"""
{SUNNY}
Weak | 8 | 6 | 2 | {H} @right | =E2-(B7/B2*E7+B8/B2*E8) @wrong
Strong | 6 | 3 | 3 | {H} @right
""",
    "the root's entropy left in a child node": f"""
Entropy | =-9/14*LOG(9/14,2)-5/14*LOG(5/14,2) @right

Outlook = Sunny | Total | Yes | No | Entropy | Gain
All | 5 | 2 | 3 | =-9/14*LOG(9/14,2)-5/14*LOG(5/14,2) @wrong:stale copied number:0.970951
Wind
Weak | 3 | 1 | 2 | {H} @right | =E4-(B6/B4*E6+B7/B4*E7) @follows::0.019973
Strong | 2 | 1 | 1 | {H} @right
""",
    "another attribute's counts": thesis(
        {"D11": "7 @wrong::8", "E11": "3 @wrong::6", "F11": "4 @wrong::2", "G11": "@follows", "H10": "@follows"}
        | {"D12": "7 @wrong::6", "E12": "6 @wrong::3", "F12": "1 @wrong::3", "G12": "@follows"}
        | {"I10": "@follows", "J10": "@follows"}
    ),
    "a value left out of the table": f"""
Outlook | Total | Yes | No | Entropy | Gain
All | 14 | 9 | 5 | {H} @right
Sunny | 5 | 2 | 3 | {H} @right | =E2-(B3/B2*E3+B4/B2*E4) @wrong:child left out:0.24675
Overcast | 4 | 4 | 0 | 0 @right
""",
    "gains alone": """
Attribute | Gain
Outlook | 0.247 @right
Temp | 0.029 @right
Humidity | 0.251 @wrong::0.151836
Wind | 0.048 @right
""",
    "counts and gains with no entropies": """
Outlook | Yes | No | Gain
Sunny | 2 | 3 | 0.2467 @right
Overcast | 4 | 0
Rain | 3 | 2
""",
    "working on other rows": f"""
Wind | Total | Yes | No | Entropy | Gain
All | 20 | 12 | 8 | {H} @right
Weak | 11 | 8 | 3 | {H} @right | =E2-(B3/B2*E3+B4/B2*E4) @right
Strong | 9 | 4 | 5 | {H} @right
""",
    "typed scores on a miscount that are right for another attribute": """
Wind | Rows | Yes | No | Entropy | Gain
Weak | 7 @wrong::8 | 6 | 1 @wrong::2 | 0.591673 @follows
Strong | 7 @wrong::6 | 3 | 4 @wrong::3 | 0.985228 @follows
All | 14 | 9 | 5 | 0.940286 @right | 0.151836 @follows::0.048127
""",
    "one typed 0 for two branches": """
Outlook
Sunny | =5/14 | =-2/5*LOG(2/5,2)-3/5*LOG(3/5,2) @right
Overcast | =4/14 | 0 @right
Rain | =5/14 | =-3/5*LOG(3/5,2)-2/5*LOG(2/5,2) @right
Weighted | =B2*C2+B3*C3+B4*C3 @wrong::0.693536
""",
    "a bootstrap sample of the same size": f"""
| Total | Yes | No | Entropy
All | 14 | 7 | 7 | {H} @right
Humidity
High | 9 | 3 | 6 | {H} @right
Normal | 5 | 4 | 1 | {H} @right
Gain | =E2-B4/B2*E4-B5/B2*E5 @right
Wind
Weak | 8 | 5 | 3 | {H} @right
Strong | 6 | 2 | 4 | {H} @right
Gain | =E2-B8/B2*E8-B9/B2*E9 @right
""",
    "the first ten rows only": f"""
Wind | Total | Yes | No | Entropy | Gain
All | 10 | 6 | 4 | {H} @right
Weak | 7 | 5 | 2 | {H} @right | =E2-(B3/B2*E3+B4/B2*E4) @right
Strong | 3 | 1 | 2 | {H} @right
""",
    "one value against the rest": f"""
Outlook | Total | Yes | No | Entropy | Gain
All | 14 | 9 | 5 | {H} @right
Sunny | 5 | 2 | 3 | {H} @right | =E2-(B3/B2*E3+B4/B2*E4) @right
Not sunny | 9 | 7 | 2 | {H} @right
""",
    "a table of shares": """
Wind | P(Yes) | P(No) | Entropy | Weight | Gain
All | =9/14 | =5/14 | =-B#*LOG(B#,2)-C#*LOG(C#,2) @right
Weak | =6/8 | =2/6 @wrong:wrong denominator:0.25 | =-B#*LOG(B#,2)-C#*LOG(C#,2) @follows | =8/14 | =D2-E3*D3-E4*D4 @follows
Strong | =3/6 | =3/6 | =-B#*LOG(B#,2)-C#*LOG(C#,2) @right | =6/14
""",
}
"""These have the weather table on a sheet called Data."""

TEXTS = {
    "entropy and gain": """
Entropy(S) = -(9/14)log2(9/14) - (5/14)log2(5/14) = 0.940 @right::0.940286
Entropy(Weak) = -(6/8) x log₂(6/8) - (2/8) x log₂(2/8) = 0,811 @right
Entropy(Strong) = (-3/6 * log2 (3/6)) + (-3/6 * log2 (3/6)) = 1 @right
Gain(S, Wind) = 0.940 - (8/14)0.811 - (6/14)1.00 = 0.048 @right::0.048127
""",
    "a bare log": "\nE = -9/14 log 9/14 - 5/14 log 5/14 = 0.94 @right::0.940286",
    "counts in brackets": "\ninfo([9,5]) = 0.940 bits @right::0.940286",
    "a wrong result": "\nGini = 1 - [(2/5)² + (3/5)²] = 0.52 @wrong::0.48",
    "a wrong denominator": "\nH = -(2/5)·log2(2/5) - (3/4)·log2(3/4) = 0.840 @wrong:wrong denominator:0.970951",
    "the result in the next cell": """
Entropy(S) | -(9/14)*log2(9/14)-(5/14)*log2(5/14) | 0.94 @right
Entropy(Weak) | -(6/8)*log2(6/8)-(2/8)*log2(2/8) | 0.918 @wrong::0.811278
""",
    "a gain on a wrong result": """
Entropy(S) = -(9/14)log2(9/14) - (5/14)log2(5/14) = 0.940 @right
Entropy(Weak) = -(6/8)log2(6/8) - (2/8)log2(2/8) = 0.711 @wrong::0.811278
Entropy(Strong) = -(3/6)log2(3/6) - (3/6)log2(3/6) = 1 @right
Gain(S, Wind) = 0.940 - (8/14)*0.711 - (6/14)*1 = 0.105 @follows::0.048127
""",
}

LOOKALIKES = {
    "a diversity index": """
Species | Count | p | ln p | p ln p
Oak | 12 | =B#/B5 | =LN(C#) | =C#*D#
Ash | 7 | =B#/B5 | =LN(C#) | =C#*D#
Elm | 3 | =B#/B5 | =LN(C#) | =C#*D#
Total | =SUM(B2:B4) | | Sum | =SUM(E2:E4)
H | =-E5 | Evenness | =B6/LN(3) | =EXP(B6)
Simpson | =1-SUMSQ(C2:C4) | =1-(B2*(B2-1)+B3*(B3-1)+B4*(B4-1))/(B5*(B5-1))
""",
    "a code's efficiency": """
Symbol | p | Length | Bits | Running
a | 0.5 | 1 | =-B#*LOG(B#,2) | =D2
b | 0.3 | 2 | =-B#*LOG(B#,2) | =E2+D3
c | 0.2 | 2 | =-B#*LOG(B#,2) | =E3+D4
Mean length | =SUMPRODUCT(B2:B4,C2:C4) | Efficiency | =E4/B5 | =1-E4/B5 | =B5-E4 | =LOG(3,2)-E4
""",
    "a running entropy of counts": """
Letter | Count | Bits | Running
a | 5 | =-B#/10*LOG(B#/10,2) | =C2
b | 3 | =-B#/10*LOG(B#/10,2) | =SUM(C2:C3)
c | 1 | =-B#/10*LOG(B#/10,2) | =SUM(C2:C4)
d | 1 | =-B#/10*LOG(B#/10,2) | =SUM(C2:C5)
""",
    "a divergence and a cross-entropy": """
0.5 | 0.5 | =A1*LOG(A1/B1,2) | =-A1*LOG(B1,2)
0.3 | 0.25 | =A2*LOG(A2/B2,2) | =-A2*LOG(B2,2)
0.2 | 0.25 | =A3*LOG(A3/B3,2) | =-A3*LOG(B3,2)
KL | | =SUM(C1:C3) | =SUM(D1:D3)
""",
    "a cross-entropy of counts": """
4 | 4 | =-A1/8*LOG(B1/8,2)
3 | 2 | =-A2/8*LOG(B2/8,2)
1 | 2 | =-A3/8*LOG(B3/8,2)
Cross-entropy | | =SUM(C1:C3)
""",
    "mutual information": """
| 3 | 1 | =SUM(B1:C1) | H(X) | =-D1/8*LOG(D1/8,2)-D2/8*LOG(D2/8,2)
| 1 | 3 | =SUM(B2:C2) | H(Y) | =-B3/8*LOG(B3/8,2)-C3/8*LOG(C3/8,2)
| =B1+B2 | =C1+C2 | 8 | H(X,Y) | =-B1/8*LOG(B1/8,2)-C1/8*LOG(C1/8,2)-B2/8*LOG(B2/8,2)-C2/8*LOG(C2/8,2)
| | | | I | =F1+F2-F3 | =F3-F1 | =F1+F2 | =F4/F1 | =2*F4/(F1+F2) | =(F1+F2)/2
""",
    "entropy weights for criteria": """
A | 4 | 9 | =B#/B4 | =C#/C4 | =D#*LN(D#) | =E#*LN(E#)
B | 6 | 2 | =B#/B4 | =C#/C4 | =D#*LN(D#) | =E#*LN(E#)
C | 5 | 7 | =B#/B4 | =C#/C4 | =D#*LN(D#) | =E#*LN(E#)
Sum | =SUM(B1:B3) | =SUM(C1:C3) | | | =SUM(F1:F3) | =SUM(G1:G3)
Entropy | =1/LN(3) | | | | =-B5*F4 | =-B5*G4 | =F5+G5
Divergence | | | | | =1-F5 | =1-G5 | =F6+G6
Weight | | | | | =F6/H6 | =G6/H6 | =B1*F7+C1*G7
""",
    "a weighted mean of marks": "\n=(5/14)*0.971+(4/14)*0.3+(5/14)*0.62 | =0.4*0.72+0.6*0.65 | =3/10*0.5+7/10*0.25",
    "the variance of a share": "\n30 | 100 | =A1/B1*(1-A1/B1) | =C1/B1 | =SQRT(D1) | =1-0.8^2 | =1-(3/5)^2",
    "a triangle": "\n3 | 4 | 13 | =1-(A1/C1)^2-(B1/C1)^2 | =SQRT(D1)",
    "heterozygosity": """
Site | A | a | n | He
North | 12 | 8 | =B#+C# | =1-(B#/D#)^2-(C#/D#)^2
South | 3 | 27 | =B#+C# | =1-(B#/D#)^2-(C#/D#)^2
Both | =B2+B3 | =C2+C3 | =B#+C# | =1-(B#/D#)^2-(C#/D#)^2
Hs | =AVERAGE(E2:E3) | Fst | =(E4-B5)/E4
""",
    "one diversity in two units": """
Oak | Ash | Total | Nats | Bits
9 | 5 | 14 | =-A#/C#*LN(A#/C#)-B#/C#*LN(B#/C#) | =-A#/C#*LOG(A#/C#,2)-B#/C#*LOG(B#/C#,2)
3 | 4 | 7 | =-A#/C#*LN(A#/C#)-B#/C#*LN(B#/C#) | =-A#/C#*LOG(A#/C#,2)-B#/C#*LOG(B#/C#,2)
""",
    "the concentration of the largest firms": """
Market | A | B | Others | Sales | Spread
North | 40 | 30 | 30 | 100 | =1-(B#/E#)^2-(C#/E#)^2
South | 50 | 25 | 45 | 120 | =1-(B#/E#)^2-(C#/E#)^2
Sales gain | 20
""",
    "a plain mean beside the weighted one": f"""
Cluster | Size | Cats | Dogs | Entropy
All | 14 | 9 | 5 | {H}
One | 8 | 6 | 2 | {H}
Two | 6 | 3 | 3 | {H}
Weighted | =B3/B2*E3+B4/B2*E4
Macro | =AVERAGE(E3:E4)
""",
    "Rényi's entropy": "\n| Rows | a | b | Entropy\nSite | 14 | 9 | 5 | =-LOG((C2/B2)^2+(D2/B2)^2,2)",
    "a code's redundancy beside the word gain": """
Symbol | Count | p | Bits | Term
a | 5 | =B#/10 | 1 | =-C#*LOG(C#,2)
b | 3 | =B#/10 | 2 | =-C#*LOG(C#,2)
c | 2 | =B#/10 | 2 | =-C#*LOG(C#,2)
Entropy | =SUM(E2:E4)
Redundancy | =C2*D2+C3*D3+C4*D4-B5
Gain | 0.08
""",
    "gains of money": """
Share | Bought | Sold | Gain
A | 4 | 5 | 0.25
B | 2 | 3 | 0.5
C | 5 | 6 | 0.2
""",
}
"""Nothing in these may be accused."""

LAYOUTS = {
    "Quinlan's notation under misleading headings": """
| p | n | Information Gain | Entropy | Gain
Class | 9 | 5 | =-B#/(B#+C#)*LOG(B#/(B#+C#),2)-C#/(B#+C#)*LOG(C#/(B#+C#),2) @right
Weak | 6 | 2 | =-B#/(B#+C#)*LOG(B#/(B#+C#),2)-C#/(B#+C#)*LOG(C#/(B#+C#),2) @right | =(B3+C3)/(B2+C2)*D3+(B4+C4)/(B2+C2)*D4 @right | =D2-E3 @right::0.048127
Strong | 3 | 3 | 1 @right
""",
    "entropies left negative and turned in the gain": """
| Total | Yes | No | Sum
All | 14 | 9 | 5 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2)
Weak | 8 | 6 | 2 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2)
Strong | 6 | 3 | 3 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2)
Gain | =-E2+B3/B2*E3+B4/B2*E4 @right::0.048127
""",
    "entropies left negative throughout": """
| Total | Yes | No | Entropy
All | 14 | 9 | 5 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2) @wrong:sign or bracket:0.940286
Weak | 8 | 6 | 2 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2) @wrong:sign or bracket:0.811278
Strong | 6 | 3 | 3 | =C#/B#*LOG(C#/B#,2)+D#/B#*LOG(D#/B#,2) @wrong:sign or bracket:1
Gain | =E2-(B3/B2*E3+B4/B2*E4) @follows::0.048127
""",
    "a weighted term and a gain in each row": f"""
| Total | Yes | No | Entropy | Part | Left
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} @right | =B#/B2*E# | =E2-F3
Strong | 6 | 3 | 3 | {H} @right | =B#/B2*E# | =G3-F4 @right::0.048127
""",
    "sizes times entropies, divided later": f"""
| Total | Yes | No | Entropy | Product
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} @right | =B#*E#
Strong | 6 | 3 | 3 | {H} @right | =B#*E#
Sum | =SUM(F3:F4) | Mean | =B5/B2 @right::0.892159 | Gain | =E2-D5 @right::0.048127
Percent | =F5*100 | Of the parent | =F5/E2 | Rank | =RANK(F5,F5:F5) | Mean in percent | =D5*100
""",
    "joint shares": """
| Yes | No | Total | Part
Weak | 6 | 2 | 8 | =-B#/D4*LOG(B#/D#,2)-C#/D4*LOG(C#/D#,2)
Strong | 3 | 3 | 6 | =-B#/D4*LOG(B#/D#,2)-C#/D4*LOG(C#/D#,2)
All | 9 | 5 | 14 | =E2+E3 @right::0.892159
Entropy | =-B4/D4*LOG(B4/D4,2)-C4/D4*LOG(C4/D4,2) @right | Gain | =B5-E4 @right::0.048127
""",
    "a row for each class": """
Wind | Play | Count | Total | p | Term | Entropy | Weighted
Weak | Yes | 6 | =C2+C3 | =C#/D2 | =-E#*LOG(E#,2) | =F2+F3 @right | =D2/14*G2
| No | 2 | | =C#/D2 | =-E#*LOG(E#,2)
Strong | Yes | 3 | =C4+C5 | =C#/D4 | =-E#*LOG(E#,2) | =F4+F5 @follows::1 | =D4/14*G4 @follows
| No | 3 | | =C#/D2 @wrong:wrong denominator:0.5 | =-E#*LOG(E#,2) @follows
Gain | =0.94-H2-H4 @follows::0.048127
""",
    "percentages": """
| Yes | No | Entropy | Share | Gain
All | 64.29 | 35.71 | =-B#/100*LOG(B#/100,2)-C#/100*LOG(C#/100,2) @right
Weak | 75 | 25 | =-B#/100*LOG(B#/100,2)-C#/100*LOG(C#/100,2) @right | 57.14 | =D2-(E3*D3+E4*D4)/100 @right::0.048127
Strong | 50 | 50 | =-B#/100*LOG(B#/100,2)-C#/100*LOG(C#/100,2) @right | 42.86
""",
    "Gini as the sum of squares, higher being better": """
| Total | Yes | No | Gini
Weak | 8 | 6 | 2 | =(C#/B#)^2+(D#/B#)^2
Strong | 6 | 3 | 3 | =(C#/B#)^2+(D#/B#)^2
Weighted Gini | =B2/14*E2+B3/14*E3 | Impurity | =1-B4
""",
    "Gini in one cell for the split": """
| Yes | No | Total | Gini
Weak | 6 | 2 | 8 | =D2/D4*(1-(B2/D2)^2-(C2/D2)^2)+D3/D4*(1-(B3/D3)^2-(C3/D3)^2) @right::0.428571
Strong | 3 | 3 | 6
All | 9 | 5 | 14
""",
    "Gini weighted by the wrong total in one cell": """
| Yes | No | Total | Gini
Weak | 6 | 2 | 8 | =D2/D4*(1-(B2/D2)^2-(C2/D2)^2)+D3/D4*(1-(B3/D2)^2-(C3/D2)^2) @wrong:wrong denominator:0.428571
Strong | 3 | 3 | 6
All | 9 | 5 | 14
""",
    "Gini without its 1 in a table": """
| Total | Yes | No | Gini
Sunny | 5 | 2 | 3 | =1-(C#/B#)^2-(D#/B#)^2 @right
Overcast | 4 | 4 | 0 | =1-(C#/B#)^2-(D#/B#)^2 @right
Rain | 5 | 3 | 2 | =(C#/B#)^2+(D#/B#)^2 @wrong:sign or bracket:0.48
Weighted | =(B2*E2+B3*E3+B4*E4)/14 @follows::0.342857
""",
    "both measures side by side": f"""
| Total | Yes | No | Entropy | Gini | Error
All | 14 | 9 | 5 | {H} @right | =1-(C#/B#)^2-(D#/B#)^2 @right | =1-MAX(C#:D#)/B#
Weak | 8 | 6 | 2 | {H} @right | =1-(C#/B#)^2-(D#/B#)^2 @right | =1-MAX(C#:D#)/B#
Strong | 6 | 3 | 3 | {H} @right | 0.5 @right | =1-MAX(C#:D#)/B#
Gain | | | | =E2-B3/B2*E3-B4/B2*E4 @right | =E2-B3/B2*F3-B4/B2*F4 @wrong:Gini mixed with entropy:0.030612 | =G2-B3/B2*G3-B4/B2*G4
""",
    "a leaf's error beside the gain": f"""
| Total | Yes | No | Entropy | Gain
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} @right | =E2-E3
Strong | 6 | 3 | 3 | {H} @right | =E2-E4
Total gain | | | | | =B3/B2*F3+B4/B2*F4 @right::0.048127
""",
    "the whole sheet in base 10": """
| Total | Yes | No | Entropy
All | 14 | 9 | 5 | =-C#/B#*LOG(C#/B#)-D#/B#*LOG(D#/B#) @right
Weak | 8 | 6 | 2 | =-C#/B#*LOG(C#/B#)-D#/B#*LOG(D#/B#) @right
Strong | 6 | 3 | 3 | =-C#/B#*LOG(C#/B#)-D#/B#*LOG(D#/B#) @right
Gain | =E2-B3/B2*E3-B4/B2*E4 @right::0.014488
""",
    "the parent alone in base 10": f"""
| Total | Yes | No | Entropy
All | 14 | 9 | 5 | =-C#/B#*LOG(C#/B#)-D#/B#*LOG(D#/B#) @wrong:log base 10:0.940286
Weak | 8 | 6 | 2 | {H} @right
Strong | 6 | 3 | 3 | 1 @right
Gain | =E2-B3/B2*E3-B4/B2*E4 @follows::0.048127
""",
    "three classes with the error hidden": """
| Total | A | B | C | Entropy
All | 12 | 4 | 5 | 3 | =IFERROR(-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2)-E#/B#*LOG(E#/B#,2),0) @right
x | 7 | 4 | 3 | 0 | =IFERROR(-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2)-E#/B#*LOG(E#/B#,2),0) @wrong:log of zero:0.985228
y | 5 | 0 | 2 | 3 | =IF(OR(C#=0,D#=0,E#=0),0,-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2)-E#/B#*LOG(E#/B#,2)) @wrong:log of zero:0.970951
Gain | =F2-B3/B2*F3-B4/B2*F4 @follows
""",
    "a third class left out everywhere": """
| Total | A | B | C | Entropy
All | 12 | 5 | 5 | 2 | =-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2) @wrong:term left out:1.483356
x | 7 | 4 | 3 | 0 | =-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2) @right
y | 5 | 1 | 2 | 2 | =-C#/B#*LOG(C#/B#,2)-D#/B#*LOG(D#/B#,2) @wrong:term left out:1.521928
Gain | =F2-B3/B2*F3-B4/B2*F4 @follows
""",
    "an empty branch": f"""
| Total | Yes | No | Entropy
All | 5 | 3 | 2 | {H} @right
Hot | 0 | 0 | 0 | {H} @fragile:log of zero:0
Mild | 3 | 2 | 1 | {H} @right
Cool | 2 | 1 | 1 | {H} @right
Gain | =E2-B4/B2*E4-B5/B2*E5 @right::0.019973
""",
    "every gain on the first attribute's last entropy": thesis(
        {"H7": "=G6-(D8/D2*G8+D9/D2*G9) @wrong:wrong parent:0.151836", "J7": "@follows"}
        | {"H10": "=G9-(D11/D6*G11+D12/D6*G12) @wrong::0.048127", "J10": "@follows"}
    ),
    "a branch's entropy from the attribute above": thesis(
        {"H10": "=G2-(D11/D2*G11+D12/D2*G9) @wrong:slipped reference:0.048127", "J10": "@follows"}
    ),
    "a branch's size from the attribute above": thesis(
        {"H10": "=G2-(D11/D2*G11+D9/D2*G12) @wrong:slipped reference:0.048127", "J10": "@follows"}
    ),
    "class totals that disagree": thesis(
        {"E11": "5", "F11": "3", "G11": "@unchecked", "G12": "@unchecked"}
        | {"H10": "@wrong:miscount", "I10": "0.985", "J10": "@follows"}
    ),
    "SplitInfo from terms in their own cells": f"""
| Total | Yes | No | Entropy | Weight | Split
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} @right | =B#/B2 | =-F#*LOG(F#,2)
Strong | 6 | 3 | 3 | {H} @right | =B#/B2 | =-F#*LOG(F#,2)
Gain | =E2-SUMPRODUCT(E3:E4,F3:F4) @right | SplitInfo | =G3+G4 @right::0.985228 | Ratio | =B5/D5 @right::0.048849
""",
    "a ratio in one cell": outlook(
        "=(E2-B3/B2*E3-B5/B2*E5)/(-5/14*LOG(5/14,2)-4/14*LOG(4/14,2)-5/14*LOG(5/14,2)) @right::0.156428"
    ),
    "a ratio of typed numbers": thesis({"J3": "=0.247/1.577 @right::0.156428"}),
    "a ratio over a typed SplitInfo": thesis(
        {"J3": "=H3/1.577 @right::0.156428", "J7": "=H7/1.577 @wrong:wrong divisor"}
    ),
    "blanks by C4.5's rule": f"""
| Total | Yes | No | Entropy
Known | 13 | 8 | 5 | {H} @right
Sunny | 5 | 2 | 3 | {H} @right
Overcast | 3 | 3 | 0 | 0 @right
Rain | 5 | 3 | 2 | {H} @right
Gain | =13/14*(E2-(B3*E3+B4*E4+B5*E5)/B2) @right::0.199041
SplitInfo | =-2*5/14*LOG(5/14,2)-3/14*LOG(3/14,2)-1/14*LOG(1/14,2) | Ratio | =B6/B7 @right::0.110016
""",
    "a scan of thresholds with one row's sizes stale": """
Cut | Yes <= | No <= | Yes > | No > | Left | Right | Gain
1 | 1 | 1 | 8 | 4 | 1 | =-D#/(D#+E#)*LOG(D#/(D#+E#),2)-E#/(D#+E#)*LOG(E#/(D#+E#),2) | =0.94-2/14*F#-12/14*G# @right
2 | 3 | 1 | 6 | 4 | 0.811 | =-D#/(D#+E#)*LOG(D#/(D#+E#),2)-E#/(D#+E#)*LOG(E#/(D#+E#),2) | =0.94-4/14*F#-10/14*G# @right
3 | 4 | 1 | 5 | 4 | 0.722 | =-D#/(D#+E#)*LOG(D#/(D#+E#),2)-E#/(D#+E#)*LOG(E#/(D#+E#),2) | =0.94-4/14*F#-10/14*G# @wrong::0.045334
4 | 5 | 3 | 4 | 2 | 0.954 | =-D#/(D#+E#)*LOG(D#/(D#+E#),2)-E#/(D#+E#)*LOG(E#/(D#+E#),2) | =0.94-8/14*F#-6/14*G# @right
""",
    "pure branches left out": f"""
Sunny | 5 | 2 | 3 | {H} @right
Hot | pure
Mild | 2 | 1 | 1 | {H} @right
Cool | pure
Gain | =E1-2/5*E3
""",
    "equal branches in a plain mean": f"""
All | 14 | 9 | 5 | {H} @right
High | 7 | 3 | 4 | {H} @right
Normal | 7 | 6 | 1 | {H} @right
Gain | =E1-(E2+E3)/2 @right::0.151836
""",
    "typed shares beside the counts": """
| Yes | No | Rows | p | q | Entropy | Gain
Sunny | 2 | 3 | =B#+C# | 0.4 | 0.6 | =IF(E#*F#>0,E#*LOG(1/E#,2)+F#*LOG(1/F#,2),0) @right
Overcast | 4 | 0 | =B#+C# | 1 | 0 | =IF(E#*F#>0,E#*LOG(1/E#,2)+F#*LOG(1/F#,2),0)
Rain | 3 | 2 | =B#+C# | 0.6 | 0.4 | =IF(E#*F#>0,E#*LOG(1/E#,2)+F#*LOG(1/F#,2),0) @right
All | 9 | 5 | =B#+C# | 0.643 | 0.357 | =IF(E#*F#>0,E#*LOG(1/E#,2)+F#*LOG(1/F#,2),0) | =G5-SUMPRODUCT(D2:D4,G2:G4)/14 @right
""",
    "sizes above a pure branch that add up to its own": """
Entropy | =-(1/5*LOG(1/5,2)+4/5*LOG(4/5,2)) @right
| Rows | p | q | Entropy | Gain
Curled | 1 | =0/1 | =1/1 | 0 | =B1-B3/5*E3-B4/5*E4-B5/5*E5 @right::0.321928
Stiff | 2 | =1/2 | =1/2 | =-C#*LOG(C#,2)-D#*LOG(D#,2) @right
Flat | 2 | =0/2 | =2/2 | 0
| Rows | p | q | Entropy | Gain
Dull | 2 | =1/2 | =1/2 | =-C#*LOG(C#,2)-D#*LOG(D#,2) @right | =B1-B7/5*E7-B8/5*E8 @right::0.321928
Crisp | 3 | =0/3 | =3/3 | 0
""",
    "a number as a branch's label": """
| Yes | No | Rows | Gini
All | 13 | 3 | =B#+C# | =1-(B#/D#)^2-(C#/D#)^2 @right
12 | 3 | 1 | =B#+C# | =1-(B#/D2)^2-(C#/D2)^2 @wrong:wrong denominator:0.375
13 | 10 | 2 | =B#+C# | =1-(B#/D#)^2-(C#/D#)^2 @right
Gain | =E2-D3/D2*E3-D4/D2*E4 @follows
""",
    "misclassification error beside Gini": """
| Yes | No | Rows | Gini | Error
All | 4 | 5 | =B#+C# | =2*B#*C#/D#^2 @right | =1-MAX(B#:C#)/D#
Low | 3 | 3 | =B#+C# | =2*B#*C#/D#^2 @right | =1-MAX(B#:C#)/D#
High | 1 | 2 | =B#+C# | =2*B#*C#/D#^2 @right | =1-MAX(B#:C#)/D#
Children | | | | =(D3*E3+D4*E4)/D2 @right | =(D3*F3+D4*F4)/D2
Gain | | | | =E2-E5 @right | =F2-F5
""",
    "the root's entropy left over a child's fractions": """
Entropy(S) | =-(9/14)*LOG(9/14,2)-(5/14)*LOG(5/14,2) @right
Entropy(Sunny) | =-(2/5)*LOG(2/5,2)-(3/5)*LOG(3/5,2) @right
Entropy(Weak) | =-(1/3)*LOG(1/3,2)-(2/3)*LOG(2/3,2) @right
Entropy(Strong) | =-(1/2)*LOG(1/2,2)-(1/2)*LOG(1/2,2) @right
Gain(Wind) | =$B$1-(3/5*B3+2/5*B4) @wrong:wrong parent:0.019973
""",
    "a typed gain that follows from a typed mean": """
| Rows | Yes | No | Entropy
All | 14 | 9 | 5 | 0.940 @right
Sunny | 5 | 2 | 3 | 0.971 @right
Overcast | 4 | 4 | 0 | 0
Rain | 5 | 3 | 2 | 0.971 @right
Rest | 0.647 @wrong:unweighted children:0.693536
Gain | 0.293 @follows::0.24675
""",
    "pasted values with the attribute above tried again": """
| | Yes | No | Entropy | Term | Weighted | Gain
Humidity | High | 0 | 3 | 0 | 0 | 0 | 0.970951
| Normal | 2 | 0 | 0 | 0
Wind | Strong | 1 | 1 | 1 | 0.4 | 0.950978 | 0.019973
| Weak | 1 | 2 | 0.918296 @right | 0.550978
Outlook | Overcast | 0 | 0 | 0 | 0 | 0.970951 | 0
| Rain | 0 | 0 | 0 | 0
| Sunny | 2 | 3 | 0.970951 @right | 0.970951
""",
    "a tiny count typed for 0": outlook(GAIN + " @right::0.24675", overcast=H).replace(
        "4 | 4 | 0 |", "4 | 4 | 0.000001 |"
    ),
    "log 2 times the share in every cell": outlook(
        GAIN + " @follows",
        overcast="0",
        **dict.fromkeys(("parent", "sunny", "rain"), "=-C#/B#*LOG(2)*(C#/B#)-D#/B#*LOG(2)*(D#/B#) @wrong"),
    ),
    "an attribute's importance": """
Node | Rows | a | b | Gini
High | 7 | 3 | 4 | =1-(C#/B#)^2-(D#/B#)^2 @right
Sunny | 3 | 0 | 3 | =1-(C#/B#)^2-(D#/B#)^2 @right
Other | 4 | 3 | 1 | =1-(C#/B#)^2-(D#/B#)^2 @right
Gain | =E2-B3/B2*E3-B4/B2*E4 @right
Importance | =B2/14*E2-B3/14*E3-B4/14*E4
Gini of the sizes | =1-(B3/B2)^2-(B4/B2)^2
Gain ratio | =B5/B7
""",
    "shares smoothed by Laplace's rule": """
| Rows | Yes | No | p | q | Entropy
All | 14 | 9 | 5 | =(C#+1)/(B#+2) | =(D#+1)/(B#+2) | =-E#*LOG(E#,2)-F#*LOG(F#,2)
Weak | 8 | 6 | 2 | =(C#+1)/(B#+2) | =(D#+1)/(B#+2) | =-E#*LOG(E#,2)-F#*LOG(F#,2)
Strong | 6 | 3 | 3 | =(C#+1)/(B#+2) | =(D#+1)/(B#+2) | =-E#*LOG(E#,2)-F#*LOG(F#,2)
Gain | =G2-B3/B2*G3-B4/B2*G4 @unchecked
""",
    "a table that is not filled in": outlook(GAIN + " @right")
    + f"""All | 0 | 0 | 0 | {H} @unchecked
Weak | 0 | 0 | 0 | {H} @unchecked | =E6-B7/B6*E7-B8/B6*E8
Strong | 0 | 0 | 0 | {H} @unchecked
""",
    "typed numbers with two branches joined": outlook("=0.94-10/14*0.971 @unchecked"),
    "one weight in lowest terms for two branches": outlook("=E2-5/7*E3 @right::0.24675"),
    "one child used twice": f"""
High | 7 | 3 | 4 | {H} @right
Normal | 7 | 6 | 1 | {H} @right
Weighted | =7/14*E1+7/14*E1 @wrong:slipped reference:0.78845
Gain | =0.94-B3 @follows::0.151836
""",
    "a sum of terms that stops after one": """
| Rows | Term | Entropy
Yes | 9 | =B#/B4*LOG(B#/B4,2) | =-SUM(C2:C2) @wrong:term left out:0.940286
No | 5 | =B#/B4*LOG(B#/B4,2)
All | 14
Gain | =D2-8/14*0.811-6/14*1 @follows
""",
    "times 2 for squared": """
| Rows | Yes | No | Gini
All | 14 | 9 | 5 | =1-(C#/B#)^2-(D#/B#)^2 @right
Weak | 8 | 6 | 2 | =1-(C#/B#)*2-(D#/B#)*2 @wrong::0.375
Strong | 6 | 3 | 3 | =1-(C#/B#)^2-(D#/B#)^2 @right
Gain | =E2-B3/B2*E3-B4/B2*E4 @follows::0.030612
""",
    "a gain on the row above": f"""
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} | =B2/14*E2+B3/14*E3 @right | =E1-F2 @right
Strong | 6 | 3 | 3 | {H}
High | 7 | 3 | 4 | {H} | =B4/14*E4+B5/14*E5 @right | =E1-F2 @wrong::0.151836
Normal | 7 | 6 | 1 | {H}
Hot | 4 | 2 | 2 | {H} | =B6/14*E6+B7/14*E7 @right | =E1-F6 @right
Other | 10 | 7 | 3 | {H}
""",
    "a lone term far from its counts": """
Weak | 8 | 6 | 2
Strong | 6 | 3 | 3
E(Weak) | =-C1/B1*LOG(C1/B1,2) @wrong:term left out:0.811278

E(Strong) | | =-C2/B2*LOG(C2/B2,2)-D2/B2*LOG(D2/B2,2) @right
Gain | =0.94-B1/14*B3-B2/14*C5 @follows::0.048127
""",
    "a count that its weight and the other table contradict": f"""
Weak | =C#+D# | 6 | 2 | {H} @right | =0.94-8/14*E1-6/14*E2 @right
Strong | =C#+D# | 3 | 3 | {H} @right
High | =C#+D# | 3 | 4 | {H} @right | =0.94-7/14*E3-7/14*E4 @follows::0.151836
Normal | =C#+D# @follows | 7 @wrong:miscount:6 | 1 | {H} @follows
""",
    "a parent kept in its own typed cell": f"""
Parent | 0.94 @right
Weak | 8 | 6 | 2 | {H} @right
Strong | 6 | 3 | 3 | {H} @right
Gain | =B1-B2/14*E2-B3/14*E3 @right::0.048127
""",
    "a stale parent in its own typed cell": f"""
Parent | 0.94 @wrong:wrong parent:0.970951
Weak | 3 | 1 | 2 | {H} @right
Strong | 2 | 1 | 1 | {H} @right
Gain | =B1-B2/5*E2-B3/5*E3 @follows::0.019973
""",
    "a typed weighted entropy that is stale": f"""
| Total | Yes | No | Entropy
All | 14 | 9 | 5 | {H} @right
Weak | 8 | 6 | 2 | {H} @right
Strong | 6 | 3 | 3 | {H} @right
Weighted | =B3/B2*E3+B4/B2*E4 @right
Gain | =E2-0.788 @wrong::0.048127
""",
    "fractions typed as text results": """
Entropy(S) | =-(9/14)*LOG(9/14,2)-(5/14)*LOG(5/14,2) @right
Entropy(Weak) | =-(6/8)*LOG(6/8,2)-(2/8)*LOG(2/8,2) @right
Entropy(Strong) | =-(3/6)*LOG(3/6,2)-(3/8)*LOG(3/8,2) @wrong:wrong denominator:1
Gain(Wind) | =0.940-(8/14)*0.811-(6/14)*1.031 @follows::0.048127
""",
    "a sound share that is also put in the other class's log": """
| Total | Yes | No | p(Yes) | p(No) | Entropy
All | 14 | 9 | 5 | =C#/B# | =D#/B# | =-E#*LOG(E#,2)-F#*LOG(E#,2) @wrong:slipped reference:0.940286
""",
    "logs typed from a calculator": """
| Count | p | log2 p | Term
Yes | 9 | 0.643 | -0.637 | =C#*D#
No | 5 | 0.357 | -1.485 | =C#*D#
Entropy | =-(E2+E3) @right::0.940286
""",
}
