package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.PyValueLocation;

/** Stops the evaluation of a program that takes more steps than Berth allows. */
public final class BudgetSpentException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient PyValueLocation at;

    BudgetSpentException(PyValueLocation at) {
        super(null, null, false, false);
        this.at = at;
    }
}
