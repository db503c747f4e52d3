"""Changes to a workbook whose effect on its truth is known, so that the audit can be held to account on the copies.

The audit is a black box here: a Book goes in and findings come out. IronCalc does all the calculating.
"""
