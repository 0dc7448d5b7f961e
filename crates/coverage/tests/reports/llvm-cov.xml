<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "https://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage branch-rate="0" branches-covered="0" branches-valid="0" complexity="0" line-rate="0.8333333333333334" lines-covered="5" lines-valid="6" timestamp="1798219303" version="2.0.3">
    <sources>
        <source>/ci/shop</source>
    </sources>
    <packages>
        <package line-rate="0.8333333333333334" branch-rate="0" name="src" complexity="0">
            <classes>
                <class branch-rate="0" complexity="0" filename="src/lib.rs" line-rate="0.8333333333333334" name="src.lib.rs">
                    <methods>
                        <method name="shop::price" signature="" complexity="0" line-rate="0" branch-rate="0">
                            <lines>
                                <line hits="0" number="1" branch="false"/>
                            </lines>
                        </method>
                        <method name="shop::price" signature="" complexity="0" line-rate="1" branch-rate="1">
                            <lines>
                                <line hits="1" number="1" branch="false"/>
                            </lines>
                        </method>
                    </methods>
                    <lines>
                        <line branch="false" hits="1" number="1"/>
                        <line branch="false" hits="1" number="2"/>
                        <line branch="false" hits="0" number="3"/>
                        <line branch="false" hits="1" number="4"/>
                        <line branch="false" hits="1" number="5"/>
                        <line branch="false" hits="1" number="6"/>
                    </lines>
                </class>
            </classes>
        </package>
    </packages>
</coverage>