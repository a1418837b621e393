package dev.berth.engine.python.interpreter;

/** A module, a class or an instance: the program may set its attributes. */
interface HasAttributes extends PyObject {
    PyDict attributes();
}
